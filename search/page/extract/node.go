package extract

import (
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func element(tag atom.Atom, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for _, child := range children {
		n.AppendChild(detach(child))
	}
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func rename(n *html.Node, tag atom.Atom) { n.DataAtom, n.Data = tag, tag.String() }

func detach(n *html.Node) *html.Node {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	return n
}

// setChildren replaces the children of n.
func setChildren(n *html.Node, children ...*html.Node) {
	for n.FirstChild != nil {
		detach(n.FirstChild)
	}
	for _, child := range children {
		n.AppendChild(detach(child))
	}
}

func attr(n *html.Node, key string) string { return dom.GetAttributeOr(n, key, "") }

// walk visits the elements below n in order, and enters those for which visit returns
// true. Visit may detach the element that it is given.
func walk(n *html.Node, visit func(*html.Node) bool) {
	for child := n.FirstChild; child != nil; {
		next := child.NextSibling
		if child.Type == html.ElementNode && visit(child) {
			walk(child, visit)
		}
		child = next
	}
}

// find returns the first element below n that matches, or nil.
func find(n *html.Node, match func(*html.Node) bool) *html.Node {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode && match(child) {
			return child
		}
		if found := find(child, match); found != nil {
			return found
		}
	}
	return nil
}

// findAll returns the outermost elements below n that match.
func findAll(n *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	walk(n, func(n *html.Node) bool {
		if !match(n) {
			return true
		}
		found = append(found, n)
		return false
	})
	return found
}

func is(tag atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return n.DataAtom == tag }
}

func contains(outer, inner *html.Node) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}

func isHeading(n *html.Node) bool {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Dd, atom.Details, atom.Dialog,
		atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header,
		atom.Hgroup, atom.Hr, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section,
		atom.Summary, atom.Ul, atom.Body:
		return true
	}
	return isHeading(n) || isTablePart(n)
}

func isTablePart(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Table, atom.Caption, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func isTextNode(n *html.Node) bool { return n != nil && n.Type == html.TextNode }

// isText reports whether n is a text node that is not blank.
func isText(n *html.Node) bool { return isTextNode(n) && !isBlank(n.Data) }

// plainText returns the text below n on one line.
func plainText(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		} else if isBlock(d) || d.DataAtom == atom.Br {
			text.WriteByte(' ')
		}
	}
	return oneLine(text.String())
}

func oneLine(text string) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}
