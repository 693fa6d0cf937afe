package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seekd/daemon/config"
)

func TestSettingsReference(t *testing.T) {
	const path, marker = "../../docs/settings.md", "-update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	code := func(texts ...string) string {
		return strings.ReplaceAll("`"+strings.Join(texts, "`, `")+"`", "``", "")
	}
	prose, _, _ := strings.Cut(string(page), marker)
	var table strings.Builder
	for _, s := range config.New(engines(), config.Paths{}, nil, nil).Table() {
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", code(s.Key), code(s.Default), code(s.Aliases...), strings.ReplaceAll(s.Help, "|", `\|`))
	}
	want := prose + marker + "\n| Key | Default | Other variables | Meaning |\n|---|---|---|---|\n" + table.String()
	if *update {
		err = os.WriteFile(path, []byte(want), 0o644)
	} else if diff := cmp.Diff(want, string(page)); diff != "" {
		err = fmt.Errorf("%s is out of date; run this test with -update\n%s", path, diff)
	}
	if err != nil {
		t.Error(err)
	}
}
