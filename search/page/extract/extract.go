// Package extract turns an HTML page into Markdown: the page's own text, without the
// menus, footers and widgets around it.
//
// A page goes through five steps, each in a file of its own: parse builds a tree of
// bounded size, clean removes what a person cannot see, thread or content chooses what
// to keep, markdown writes it, and wall checks that the result is a real page. Words
// in class names are hints (hint.go); no step knows a site or a generator by name.
package extract

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// These errors say that the HTML is not the page that the caller wanted.
var (
	ErrScriptShell = errors.New("the page has no content until JavaScript runs")
	ErrLoginWall   = errors.New("the page asks for a login")
	ErrBotWall     = errors.New("the site answered with a check for bots")
	ErrEmpty       = errors.New("the page has no text")
)

// A Document is the content of a page.
type Document struct {
	Title    string
	Markdown string
	// Warnings are sentences that name what was left out because of a limit.
	Warnings []string
	// Anchors maps each URL fragment that names a heading to the heading's plain text.
	Anchors map[string]string
}

// HTML extracts the content of a page in UTF-8. Links are resolved against base, the
// page's URL, which may be nil. The error is one of this package's, or the context's.
// Time and memory are bounded for any page of up to 10 MiB.
func HTML(ctx context.Context, source []byte, base *url.URL) (Document, error) {
	p, err := parse(ctx, source)
	if err != nil {
		return Document{}, err
	}
	p.setBase(base)
	headings := headingsByAnchor(p.root)
	p.clean()
	content := p.content()
	doc := Document{Title: p.title(content), Anchors: anchors(headings, content)}
	if err := p.wall(content); err != nil {
		return Document{}, err
	}
	doc.Markdown, err = p.markdown(ctx, content)
	if err != nil {
		return Document{}, err
	}
	doc.Warnings = p.warnings
	return doc, nil
}

// A page is a parsed page, with what the steps have learned about it.
type page struct {
	root     *html.Node
	url      *url.URL          // where the page came from, without a fragment
	base     *url.URL          // what its links are relative to
	meta     map[string]string // <meta> content by name or property, and "title" and "base"
	types    map[string]bool   // schema.org types in JSON-LD
	scripts  bool              // whether the page has scripts
	password bool              // whether it has a password field
	noscript string            // what it says to a browser without scripts
	sizes    map[*html.Node]size
	hints    map[string]hint // by class attribute
	warnings []string
}

func (p *page) setBase(location *url.URL) {
	p.url = new(url.URL)
	if location != nil {
		*p.url = *location
	}
	p.url.Fragment, p.url.RawFragment, p.url.User = "", "", nil
	p.base = p.url
	if base, err := p.url.Parse(p.meta["base"]); err == nil {
		p.base = base
	}
}

// title returns the page's title, or else the first heading of its content.
func (p *page) title(content *html.Node) string {
	const maxRunes = 300
	title := p.meta["title"]
	if heading := find(content, isHeading); title == "" && heading != nil {
		title = plainText(heading)
	}
	runes := 0
	for i := range title {
		if runes++; runes > maxRunes {
			return title[:i] + "…"
		}
	}
	return strings.Clone(title)
}

// headingsByAnchor finds the ids and names that lead to a heading: those in it, those
// with no text between them and it, and that of a link to itself right after it.
func headingsByAnchor(root *html.Node) map[string]*html.Node {
	headings := map[string]*html.Node{}
	var pending []string
	var visit func(n, heading *html.Node)
	visit = func(n, heading *html.Node) {
		if n.Type == html.TextNode && !isBlank(n.Data) {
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
	for id, heading := range headings {
		if text := texts[heading]; id != "" && text != "" && len(id)+len(text) <= min(maxLength, budget) {
			result[id] = text
			budget -= len(id) + len(text)
		}
	}
	return result
}
