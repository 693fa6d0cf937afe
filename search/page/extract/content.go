package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// content returns the part of the page to keep.
func (p *page) content() *html.Node {
	total := p.sizes[p.root]
	remove(p.root, func(n *html.Node) bool {
		s := p.sizes[n]
		return s.code == 0 && s.text*2 < total.text && (n.DataAtom == atom.Nav || n.DataAtom == atom.Footer || p.has(n, hintChrome))
	})
	if main := find(p.root, is(atom.Main)); main != nil {
		return main
	}
	return p.root
}
