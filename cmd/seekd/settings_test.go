package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"seekd/daemon/config"
)

func TestSettingsReference(t *testing.T) {
	const path, marker = "../../docs/settings.md", "-update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), marker)
	want := prose + marker + settingsReference()
	if *update {
		err = os.WriteFile(path, []byte(want), 0o644)
	} else if diff := gocmp.Diff(want, string(page)); diff != "" {
		err = fmt.Errorf("%s is out of date; run this test with -update\n%s", path, diff)
	}
	if err != nil {
		t.Error(err)
	}
}

// settingsReference lists the settings that engines have in common only once.
func settingsReference() string {
	code := func(texts ...string) string {
		return strings.ReplaceAll("`"+strings.Join(texts, "`, `")+"`", "``", "")
	}
	common := []string{"url", "rate", "concurrency", "cache_id", "store", "daily_limit", "monthly_limit", "key"}
	var page strings.Builder
	row := func(cells ...string) { fmt.Fprintf(&page, "| %s |\n", strings.Join(cells, " | ")) }
	head := func(cells ...string) {
		page.WriteString("\n")
		row(cells...)
		row(slices.Repeat([]string{"---"}, len(cells))...)
	}
	head("Key", "Default", "Meaning")
	byKey := map[string]*config.Setting{}
	for _, s := range config.New(engines(), config.Paths{}, nil, nil).Table() {
		byKey[s.Key] = s
		name, help := strings.TrimPrefix(s.Key, s.Engine+"."), strings.ReplaceAll(s.Help, "|", `\|`)
		if s.Engine == "" || !slices.Contains(common, name) {
			row(code(append([]string{s.Key}, s.Aliases...)...), code(s.Default), help)
		} else if s.Engine == engines()[0].ID {
			row(code("ENGINE."+name), "", help)
		}
	}
	head("Engine", "`url`", "`rate`", "`concurrency`", "`store`", "Variables")
	for _, d := range engines() {
		of := func(name string) *config.Setting { return cmp.Or(byKey[d.ID+"."+name], &config.Setting{}) }
		if d.Pick == nil {
			row(code(d.ID), code(d.URL), of("rate").Default, of("concurrency").Default, of("store").Default,
				code(slices.Concat(of("url").Aliases, of("key").Aliases)...))
		}
	}
	return page.String()
}
