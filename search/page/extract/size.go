package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The least text that makes a sentence, and a link that is the title of a page.
const minSentence, minTitle = 60, 25

// A size says how much an element holds.
type size struct {
	text     int // bytes, without white space
	links    int // the part of text that is in links
	prose    int // the part of text that is in code, or in blocks long enough to be sentences
	titles   int // the part of links that is long enough to be a headline or a product
	code     int // code blocks
	headings int // and header cells
}

// measure records the size of every element in the page.
func (p *page) measure() {
	clear(p.sizes)
	// visit also returns how much unlinked text belongs to the enclosing block.
	var visit func(n *html.Node) (size, int)
	visit = func(n *html.Node) (s size, inline int) {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type == html.TextNode {
				length := visibleLength(child.Data)
				s.text += length
				inline += length
				continue
			}
			c, run := visit(child)
			s = size{s.text + c.text, s.links + c.links, s.prose + c.prose, s.titles + c.titles, s.code + c.code, s.headings + c.headings}
			inline += run
		}
		switch {
		case n.DataAtom == atom.Pre:
			s.code, s.prose, inline = 1, s.text, 0
		case n.DataAtom == atom.A && attr(n, "href") != "":
			s.links, s.prose, inline = s.text, 0, 0
			if s.text >= minTitle {
				s.titles = s.text
			}
		case isHeading(n), n.DataAtom == atom.Th:
			s.headings, inline = 1, 0
		case isBlock(n):
			if inline >= minSentence {
				s.prose += inline
			}
			inline = 0
		}
		if s.text > 0 {
			p.sizes[n] = s
		}
		return s, inline
	}
	visit(p.root)
}

func visibleLength(text string) (length int) {
	for i := range len(text) {
		if text[i] > ' ' {
			length++
		}
	}
	return length
}
