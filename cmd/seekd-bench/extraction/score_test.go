package extraction

import "testing"

func TestScore(t *testing.T) {
	truth := "One two three four"
	p := Page{Truth: &truth, Gold: gold{Code: []string{"a\n b", "c\n d"}, Headings: []string{"One", "Two"}, Rows: []string{"three 4", "five"}}}
	got := score(p, "# [One](https://example.org/two)\n\n> ```go\n> a\n>  b\n> ```\n\n```\nc\nd\n```\n\n| three | 4 |\n\nfive")
	half := mean{1, 2}
	// The Markdown has 9 words, with the quoted fence's language, and shares 2 with the truth's 4.
	if want := (scores{pages: 1, f1: mean{4.0 / 13, 1}, code: half, headings: half, rows: half}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
