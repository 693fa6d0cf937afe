package main

import (
	"os"
	"regexp"
	"testing"
)

func TestVersionIsTheNewestInTheChangelog(t *testing.T) {
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	newest := regexp.MustCompile(`(?m)^## \[(\d[^\]]*)\]`).FindSubmatch(changelog)
	if newest == nil || string(newest[1]) != version {
		t.Errorf("the version is %s, and the newest heading in CHANGELOG.md is %q", version, newest)
	}
}
