//go:build e2e

package e2e

import "testing"

// TestEmacs runs the tests of testdata/emacs.el. The empty user makes a batch
// Emacs read the init file in HOME.
func TestEmacs(t *testing.T) {
	home := scriptedHome(t, "emacs")
	serveManual(t, home)
	other := serveOtherEngine(t, home)
	r := runAtHome(t, home, "emacs", "--batch", "--user", "", "--load", scenarioFile(t, "emacs.el"),
		"--funcall", "ert-run-tests-batch-and-exit")
	if r.Status != 0 || other.Calls() != 1 {
		t.Errorf("exit status %d, %d calls to the other engine", r.Status, other.Calls())
	}
	t.Log("\n" + r.Stderr)
	wantLogged(t, home, "emacs")
}
