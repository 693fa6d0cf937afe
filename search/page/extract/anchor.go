package extract

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// headingsByAnchor finds the ids and names that lead to a heading: those in it, those
// with no text between them and it, and that of a link to itself right after it.
func headingsByAnchor(root *html.Node) map[string]*html.Node {
	headings := map[string]*html.Node{}
	var pending []string
	var visit func(n, heading *html.Node)
	visit = func(n, heading *html.Node) {
		if isText(n) {
			pending = pending[:0]
		}
		if heading == nil && isHeading(n) {
			heading = n
		}
		for _, a := range n.Attr {
			if a.Key == "id" || a.Key == "name" && n.DataAtom == atom.A {
				pending = append(pending, a.Val)
			}
		}
		fragment, local := strings.CutPrefix(attr(n, "href"), "#")
		if before := n.PrevSibling; local && before != nil && isHeading(before) && strings.HasSuffix(attr(n, "id"), fragment) {
			headings[fragment] = before
		}
		if heading != nil {
			for _, id := range pending {
				if headings[id] == nil {
					headings[id] = heading
				}
			}
			pending = pending[:0]
		}
		for child := range n.ChildNodes() {
			visit(child, heading)
		}
	}
	visit(root, nil)
	return headings
}

// anchors gives the text of those headings that are part of the content.
func anchors(headings map[string]*html.Node, content *html.Node) map[string]string {
	const maxLength = 500
	texts := map[*html.Node]string{}
	walk(content, func(n *html.Node) bool {
		if isHeading(n) {
			texts[n] = plainText(n)
		}
		return !isHeading(n)
	})
	result := map[string]string{}
	budget := 1 << 20
	for _, id := range slices.Sorted(maps.Keys(headings)) { // in order, so that the same ones always fit
		if text := texts[headings[id]]; id != "" && text != "" && len(id)+len(text) <= min(maxLength, budget) {
			result[id] = text
			budget -= len(id) + len(text)
		}
	}
	return result
}
