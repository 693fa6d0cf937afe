package plugins

import (
	"strings"
	"testing"
)

func TestInitFileIsGivenBack(t *testing.T) {
	for _, text := range []string{"", "(setq a 1)\n", "(setq a 1) ; no newline", "(setq a 1)\r\n", "; a\r(setq a 1)\r", "; caf\xe9\n"} {
		scratchHome(t)
		save(t, home(".emacs"), text)
		connect(t, "emacs", binary)
		got := load(t, home(".emacs"))
		if !strings.HasPrefix(got, text) || !strings.Contains(got, "(autoload 'seekd-search") {
			t.Errorf("%q became %q", text, got)
		}
		if strings.Contains(text, "\r") && strings.Count(got, "\r\n") != strings.Count(got, "\n") {
			t.Errorf("mixed line ends in %q", got)
		}
		disconnect(t, "emacs")
		wantFile(t, home(".emacs"), text)
	}
}

func TestInitFileIsTheOneEmacsLoads(t *testing.T) {
	for want, present := range map[string][]string{
		".emacs.d/init.el":       {".emacs.d/history", ".config/emacs/init.el"},
		".emacs":                 {".emacs", ".emacs.d/init.el"},
		".config/emacs/init.el":  {".config/emacs/early-init.el"},
		".config/doom/config.el": {".config/doom/config.el", ".config/emacs/early-init.el"},
	} {
		scratchHome(t)
		for _, name := range present {
			save(t, home(name), "")
		}
		if got := emacsInit(); got != home(want) {
			t.Errorf("with %q: got %s, want %s", present, got, want)
		}
	}
}

func TestHalfABlockIsLeftAlone(t *testing.T) {
	scratchHome(t)
	save(t, home(".emacs"), blockStart+"\n(setq mine 1)\n")
	_, err := host(t, "emacs").Disconnect()
	wantError(t, err, home(".emacs"), "is missing")
}
