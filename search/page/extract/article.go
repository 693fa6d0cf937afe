package extract

import (
	"strconv"

	"codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// articleBody narrows content to the element that go-readability takes for the article,
// if what that leaves out looks like teasers. Readability only points: its own output
// loses headings and tables.
func (p *page) articleBody(content *html.Node) *html.Node {
	all := p.sizes[content]
	// Manuals and listings are not articles, but not every article says that it is one.
	mayBeArticle := p.isArticle() || all.prose > minArticle && all.prose*2 > all.text && find(content, isCode) == nil && find(p.root, isMain) == nil
	if !mayBeArticle || all.links*20 < all.text {
		return content
	}
	var body *html.Node
	for _, n := range readable(content) {
		if p.sizes[n].prose == 0 {
			continue
		}
		if body == nil {
			body = n
		}
		for !contains(body, n) {
			body = body.Parent
		}
	}
	if kept := p.sizes[body]; kept.prose*3 > all.prose && kept.prose > all.titles && (all.links-kept.links)*6 >= all.text-kept.text {
		return body
	}
	return content
}

// readable returns the elements of content that go-readability keeps, or none if there
// are too many for it to weigh quickly.
func readable(content *html.Node) (kept []*html.Node) {
	const maxNodes, maxText = 8000, 500_000
	var originals []*html.Node
	text := 0
	var clone func(*html.Node) *html.Node
	clone = func(n *html.Node) *html.Node {
		c := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data}
		if n.Type == html.ElementNode {
			c.Attr = []html.Attribute{{Key: "class", Val: attr(n, "class")}, {Key: "id", Val: attr(n, "id")}, {Key: "data-index", Val: strconv.Itoa(len(originals))}}
		}
		originals, text = append(originals, n), text+len(n.Data)
		for child := n.FirstChild; child != nil && len(originals) <= maxNodes; child = child.NextSibling {
			c.AppendChild(clone(child))
		}
		return c
	}
	body := clone(content)
	if len(originals) > maxNodes || text > maxText {
		return nil
	}
	rename(body, atom.Div)
	doc := &html.Node{Type: html.DocumentNode}
	doc.AppendChild(element(atom.Html, element(atom.Body, body)))
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(doc, nil)
	if err != nil || article.Node == nil {
		return nil
	}
	for n := range article.Node.Descendants() {
		if i, err := strconv.Atoi(attr(n, "data-index")); err == nil {
			kept = append(kept, originals[i])
		}
	}
	return kept
}
