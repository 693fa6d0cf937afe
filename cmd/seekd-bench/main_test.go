//go:build e2e

package main

import (
	"os/exec"
	"strings"
	"testing"

	"seekd/cmd/internal/rig"
)

// The figures are not judged here. A run fails if any reply is wrong. Today's binary
// stands in for the old one, since a checkout may have no history.
func TestEveryPartRuns(t *testing.T) {
	old, err := rig.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "run", ".", "-old", old, "-entries", "3000", "-pages", "50", "-rounds", "1", "-turn", "50ms").CombinedOutput()
	for _, want := range []string{"crw-mcp", "Question", "Idle", "Import", "`log`", "nginx", "curl", "Emacs", "p99", "writes"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("no %q (%v) in\n%s", want, err, out)
		}
	}
}
