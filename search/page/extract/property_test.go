package extract

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// TestRoundTrip puts text that looks like markup, and a code block, inside random
// elements. A Markdown parser must find both again, unchanged.
func TestRoundTrip(t *testing.T) {
	wrappers := []string{"<div>", "<blockquote>", "<ul><li>", "<ol><li>a<li>", "<table><tr><td>", "<dl><dd>", "<span>", "<b>", "<a href=x>", "<details>", "<section><h2>h</h2>"}
	pieces := []string{"a", "b_c", " ", " ", "#", "*", "_", "`", "```", "~~~", "[", "]", "(", ")", "!", "<i>", "&lt;", "\\", "-", "1.", ">", "=", ":"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string, count int) string {
		var picked strings.Builder
		for range count {
			picked.WriteString(from[random.IntN(len(from))])
		}
		return picked.String()
	}
	for range 1000 {
		text := oneLine(pick(pieces, 5) + "z")
		code := "x" + pick(pieces, 3) + "\n\n\n  " + pick(pieces, 3) + "\n" + pick(pieces, 2) + "y"
		source := pick(wrappers, random.IntN(8)) + "<pre>" + html.EscapeString(code) + "</pre><p>start</p><p>" + html.EscapeString(text) + "</p>"
		markdown := mustExtract(t, source).Markdown

		var rendered strings.Builder
		if err := goldmark.Convert([]byte(markdown), &rendered); err != nil {
			t.Fatal(err)
		}
		root, err := html.Parse(strings.NewReader(rendered.String()))
		if err != nil {
			t.Fatal(err)
		}
		block := find(root, is(atom.Code))
		if block == nil || block.FirstChild.Data != code+"\n" || !strings.HasSuffix(plainText(root), " "+text) {
			t.Fatalf("%q became:\n%s", source, markdown)
		}
	}
}
