//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// TestNeovim runs the scenarios of testdata/nvim.lua on the oldest Neovim that is
// supported and on a current one.
func TestNeovim(t *testing.T) {
	for _, nvim := range []string{"nvim", "nvim-current"} {
		t.Run(nvim, func(t *testing.T) {
			home := scriptedHome(t, "nvim")
			serveManual(t, home)
			other := serveOtherEngine(t, home)
			r := runAtHome(t, home, nvim, "--headless", "-n", "-S", scenarioFile(t, "nvim.lua"), "-c", "cquit")
			if r.Status != 0 || !strings.Contains(r.Stdout, "ok ") || other.Calls() != 1 {
				t.Errorf("exit status %d, %d calls to the other engine\n%s", r.Status, other.Calls(), r.Stderr)
			}
			t.Log("\n" + r.Stdout)
			wantLogged(t, home, "nvim")
		})
	}
}
