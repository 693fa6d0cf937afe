package main

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"seekd/cmd/internal/launch"
	"seekd/daemon/config"
	"seekd/socket"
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

func TestDoctorSaysWhichSideToUpgrade(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	launcher, err := launch.New(config.New(engines(), config.UserPaths(), nil, nil), version)
	if err != nil {
		t.Fatal(err)
	}
	for fix, daemon := range map[string]socket.Health{
		"seekd service install":                           {Version: "0.0.1", Mode: socket.UserService},
		"sudo seekd service install --system":             {Version: "0.0.1", Mode: socket.SystemService},
		"seekd stop; the next search starts this version": {Version: "0.0.1", Mode: socket.Foreground},
		"upgrade this command":                            {Version: "999.0.0", Mode: socket.UserService},
	} {
		d := doctor{launcher: launcher, health: &daemon}
		d.checkVersions()
		if !slices.ContainsFunc(d.findings, func(f finding) bool { return f.Verdict == warned && f.Fix == fix }) {
			t.Errorf("%+v: got %+v, want the fix %q", daemon, d.findings, fix)
		}
	}
}

func TestDoctorAdvisesAServiceOnlyWhereOneCanRun(t *testing.T) {
	for _, hasManager := range []bool{true, false} {
		if advice := systemDaemonAdvice(hasManager); strings.Contains(advice, "service install") != hasManager {
			t.Errorf("with a manager %t: got %q", hasManager, advice)
		}
	}
}
