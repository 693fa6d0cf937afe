package search

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func TestSecretNeverPrints(t *testing.T) {
	c := Config{Key: "hunter2", Secrets: Secrets{"hunter2"}}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+v %#v %s %q", c, c, c, c.Key, c.Key)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "key", c.Key, "all", c.Secrets)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "key", c.Key, "all", c.Secrets)
	if strings.Contains(out.String(), c.Key.Reveal()) {
		t.Error(out.String())
	}
}

func TestScrubFindsEverySpelling(t *testing.T) {
	secrets := Secrets{`a/b c&"d`, "x", ""}
	for _, echo := range []string{
		`a/b c&"d`, "a/b\x00 c&\"d", `a%2Fb+c%26%22d`, `a%2Fb%20c&%22d`, `a/b c&amp;&#34;d`, `a/b c&\"d`, `a\/b c&\"d`,
	} {
		if got := secrets.Scrub("text " + echo); got != "text "+Redacted {
			t.Errorf("%q gives %q", echo, got)
		}
	}
}

func TestShownURL(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:hunter2@example.org/crw?key=hunter2": "https://me:xxxxx@example.org/crw",
		"https://hunter2@example.org":                    "https://xxxxx@example.org",
		"https://me:hunter2@exa mple.org":                Redacted,
	} {
		if got := (Config{URL: url}).ShownURL(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
