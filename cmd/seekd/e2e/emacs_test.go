//go:build e2e

package e2e

import "testing"

// TestEmacs runs the tests of testdata/emacs.el. The empty user makes a batch
// Emacs read the init file in HOME.
func TestEmacs(t *testing.T) {
	home := scriptedHome(t, "emacs")
	r := runAtHome(t, home, "emacs", "--batch", "--user", "", "--load", scenarioFile(t, "emacs.el"),
		"--funcall", "ert-run-tests-batch-and-exit")
	if r.Status != 0 {
		t.Errorf("exit status %d", r.Status)
	}
	t.Log("\n" + r.Stderr)
}
