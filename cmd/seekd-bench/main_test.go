//go:build e2e

package main

import (
	"os/exec"
	"strings"
	"testing"
)

// The figures are not judged here. A run fails if any reply is wrong.
func TestEveryPartRuns(t *testing.T) {
	out, err := exec.Command("go", "run", ".", "-small", "200", "-large", "400", "-rounds", "1", "-turn", "100ms").CombinedOutput()
	for _, want := range []string{"empty handler", "nginx", "curl", "mcp-searxng", "Emacs", "Valkey", "`cache import`", "evictions"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("no %q (%v) in\n%s", want, err, out)
		}
	}
}
