package match

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestRankFindsAWordInItsForms(t *testing.T) {
	filler := Passage{Text: strings.Repeat("Nothing of note here. ", 20)}
	for _, c := range []struct {
		query, text string
		matches     bool
	}{
		{"parsing", "It parses the file.", true},
		{"timeout", "Set ReadTimeout first.", true},
		{"readtimeout", "Set ReadTimeout first.", true},
		{"max_size", "the MAX size", true},
		{"resume", "Send a RÉSUMÉ", true},
		{"tries", "try", true},
		{"go", "in Go", true},
		{"go", "a good goal", false},
		{"c++", "Written in C++.", true},
		{"c++", "Written in C.", false},
		{"1.22", "since go1.22.", true},
		{"1.22", "since 11.22 and 1.223", false},
		{"超时", "请设置超时时间", true},
		{"go", "使用Go语言", true},
		{"настройка", "Откройте Настройки", true},
		{"config", "It is configurable.", true},
		{"art", "the start", false},
		{"install", "See [this](https://example.org/install) page.", false},
		{"what should you bake", "You should know what it is.", false},
		{"?!", "What?!", false},
	} {
		scores := Rank([]Passage{filler, {Text: c.text}, filler}, c.query)
		if got := scores[1] > max(scores[0], scores[2]); got != c.matches {
			t.Errorf("%q in %q: scores %v, want a match: %v", c.query, c.text, scores, c.matches)
		}
	}
}

func TestRankPrefersTheSectionThatAHeadingNames(t *testing.T) {
	body := Passage{Text: strings.Repeat("Some other words. ", 20)}
	scores := Rank([]Passage{{"Install", 2}, body, {"Proxies", 2}, body, body, body, {"Logs", 2}, body}, "proxy")
	if worst := slices.Min(scores[3:6]); worst < 4*max(scores[1], scores[7]) {
		t.Errorf("scores %v: the section's passages should far outrank those beside it", scores)
	}
}

func TestSnippet(t *testing.T) {
	prose := strings.Repeat("A line of no interest. ", 20)
	code := strings.Repeat("// a comment line\n", 20) + "func f() {\n\tdb.Compact()\n}\n" + strings.Repeat("// more\n", 20)
	for _, c := range []struct{ text, query, prefix, contains, suffix string }{
		{"Short.", "other", "Short.", "", "Short."},
		{prose, "absent", "A line", "", ". …"},
		{prose + "The cache is compacted at night. " + prose, "compacting", "… ", "The cache is compacted at night.", " …"},
		{code, "compact", "…\n", "func f() {\n\tdb.Compact()\n}", " …"},
	} {
		got := Snippet(c.text, c.query, 100)
		if !strings.HasPrefix(got, c.prefix) || !strings.Contains(got, c.contains) || !strings.HasSuffix(got, c.suffix) {
			t.Errorf("Snippet for %q = %q", c.query, got)
		}
	}
}

func FuzzSnippet(f *testing.F) {
	f.Add("Größe: 10 MiB.\n\tcode c++ 1.2.3 日本語。 [a](b", "größe c++ 日本", 12)
	f.Add("a b c d e f", "e", 1)
	f.Fuzz(func(t *testing.T, text, query string, limit int) {
		if limit < 1 || !utf8.ValidString(text) {
			return
		}
		got := Snippet(text, query, limit)
		if utf8.RuneCountInString(got) > limit || !strings.Contains(text, strings.Trim(got, "… \n")) {
			t.Errorf("Snippet(%q, %q, %d) = %q", text, query, limit, got)
		}
	})
}
