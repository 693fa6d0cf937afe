package main

import (
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

// requirekey KEY makes the stand-in refuse every other key.
func requireKey(ts *testscript.TestScript, _ bool, args []string) {
	homeOf(ts).Engine.RequireKey(args[0])
}

// searches N checks how many requests the stand-in would have charged for.
func searches(ts *testscript.TestScript, _ bool, args []string) {
	if got := len(homeOf(ts).Engine.Queries()); strconv.Itoa(got) != args[0] {
		ts.Fatalf("%d searches", got)
	}
}
