package extract

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxParts bounds a page's nodes and attributes together.
	maxParts = 500_000
	// Past maxDepth, elements stop nesting; wrappers stop sooner, to leave room for content.
	maxDepth, maxWrapperDepth = 160, 128
	maxAttributes             = 16
)

// A builder makes a tree from tokens. It stands in for html.Parse, which cannot be
// bounded: that refuses pages nested deeper than 512, and reopens unclosed formatting
// elements in every block, so that a few kilobytes can become millions of nodes.
type builder struct {
	*page
	tokens *html.Tokenizer
	open   []*html.Node
	parts  int
}

func parse(ctx context.Context, source []byte) (*page, error) {
	p := &page{
		root: element(atom.Body), meta: map[string]string{}, types: map[string]bool{},
		sizes: map[*html.Node]size{}, hints: map[string]hint{},
	}
	b := builder{page: p, tokens: html.NewTokenizer(bytes.NewReader(source)), open: []*html.Node{p.root}}
	for count, offset := 0, 0; ; count++ {
		if count%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if b.parts > maxParts {
			p.warn(fmt.Sprintf("The page has too many elements: only the first %d%% of its HTML was read.", offset*100/len(source)))
			return p, nil
		}
		kind := b.tokens.Next()
		offset += len(b.tokens.Raw())
		switch kind {
		case html.ErrorToken:
			return p, nil
		case html.TextToken:
			b.text()
		case html.StartTagToken, html.SelfClosingTagToken:
			b.start(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := b.tokens.TagName()
			b.end(name)
		}
	}
}

func (p *page) warn(warning string) {
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

func (b *builder) top() *html.Node { return b.open[len(b.open)-1] }

func (b *builder) text() {
	switch parent := b.top(); parent.DataAtom {
	case atom.Style, atom.Iframe, atom.Noembed:
	case atom.Script:
		if attr(parent, "type") == "application/ld+json" {
			b.noteTypes(b.tokens.Raw())
		}
	case atom.Title:
		if b.meta["title"] == "" && !slices.ContainsFunc(b.open, is(atom.Svg)) {
			b.meta["title"] = oneLine(printable(b.tokens.Text()))
		}
	default:
		b.parts++
		parent.AppendChild(textNode(printable(b.tokens.Text())))
	}
}

// noteTypes records the values of "@type" in JSON-LD, which is often not valid JSON.
func (b *builder) noteTypes(data []byte) {
	for part := range bytes.SplitSeq(data, []byte(`"@type"`)) {
		name, _, _ := bytes.Cut(bytes.TrimLeft(part, ": \t\r\n[\""), []byte(`"`))
		if len(b.types) < 100 {
			b.types[string(name)] = true
		}
	}
}

// printable drops control characters, and the characters that a person cannot see or
// that html-to-markdown keeps for itself.
func printable(text []byte) string {
	if !slices.ContainsFunc(text, func(c byte) bool { return c > '~' || c < ' ' && c != '\n' && c != '\t' }) {
		return string(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0', r == '\f':
			return ' '
		case r == '\u00ad', r == '\u200b', r == '\ufeff', r == marker.MarkerCodeBlockNewline,
			r >= 0xe0000 && r <= 0xe007f, unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, string(text))
}

func (b *builder) start(selfClosing bool) {
	name, more := b.tokens.TagName()
	n := &html.Node{Type: html.ElementNode, DataAtom: atom.Lookup(name)}
	n.Data = atom.String(name)
	for more {
		var key, value []byte
		key, value, more = b.tokens.TagAttr()
		if isUseful(key) && len(n.Attr) < maxAttributes && utf8.Valid(value) {
			n.Attr = append(n.Attr, html.Attribute{Key: atom.String(key), Val: string(value)})
		}
	}
	if selfClosing || n.DataAtom == atom.Noscript || n.DataAtom == atom.Noframes {
		b.tokens.NextIsNotRawText()
	}
	if !b.note(n) {
		return
	}
	b.closeImplied(n)
	b.parts += 1 + len(n.Attr)
	b.top().AppendChild(n)
	limit := maxDepth
	if n.DataAtom == atom.Div || n.DataAtom == atom.Span || n.DataAtom == atom.Font {
		limit = maxWrapperDepth
	}
	isRaw := n.DataAtom == atom.Script || n.DataAtom == atom.Style
	if !selfClosing && !isVoid(n) && (len(b.open) < limit || isRaw) {
		b.open = append(b.open, n)
	}
}

func isUseful(key []byte) bool {
	switch string(key) {
	case "class", "id", "href", "src", "alt", "name", "role", "style", "hidden", "aria-hidden", "type", "rel",
		"colspan", "rowspan", "start", "checked", "content", "property", "http-equiv", "itemprop", "itemtype", "slot", "open",
		"lang", "data-lang", "data-language", "data-src", "data-testid", "data-role", "shadowrootmode", "alttext", "datetime":
		return true
	}
	return false
}

func isVoid(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Area, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// note records what an element says about the page, and reports whether the element
// belongs in the tree.
func (b *builder) note(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Head, atom.Body, atom.Link:
		return false
	case atom.Meta:
		switch key := strings.ToLower(attr(n, "property") + attr(n, "name") + attr(n, "http-equiv")); key {
		case "og:type", "article:published_time", "refresh":
			b.meta[key] = attr(n, "content")
		}
		return false
	case atom.Base:
		if b.meta["base"] == "" {
			b.meta["base"] = attr(n, "href")
		}
		return false
	case atom.Script:
		b.scripts = true
	case atom.Input:
		b.password = b.password || strings.EqualFold(attr(n, "type"), "password")
	case atom.Xmp, atom.Listing, atom.Plaintext:
		rename(n, atom.Pre)
	}
	return true
}

// closeImplied closes the elements whose end tags may be left out before n.
func (b *builder) closeImplied(n *html.Node) {
	switch n.DataAtom {
	case atom.A:
		b.close(is(atom.A), isBlock)
	case atom.Li:
		b.close(is(atom.Li), holdsItems)
	case atom.Dt, atom.Dd:
		b.close(func(n *html.Node) bool { return n.DataAtom == atom.Dt || n.DataAtom == atom.Dd }, holdsItems)
	case atom.Td, atom.Th:
		b.close(isCell, is(atom.Table))
	case atom.Tr, atom.Thead, atom.Tbody, atom.Tfoot:
		b.close(func(n *html.Node) bool { return isCell(n) || n.DataAtom == atom.Caption }, is(atom.Table))
		b.close(is(atom.Tr), is(atom.Table))
	}
	if isBlock(n) {
		b.close(is(atom.P), func(n *html.Node) bool { return isBlock(n) || n.DataAtom == atom.Button })
	}
	if isHeading(n) {
		b.close(isHeading, isBlock)
	}
}

func holdsItems(n *html.Node) bool {
	return isBlock(n) && n.DataAtom != atom.Div && n.DataAtom != atom.P
}

// close closes the innermost open element that matches, unless a boundary comes first.
func (b *builder) close(match, boundary func(*html.Node) bool) {
	for i := len(b.open) - 1; i > 0; i-- {
		if match(b.open[i]) {
			b.open = b.open[:i]
			return
		}
		if boundary(b.open[i]) {
			return
		}
	}
}

func (b *builder) end(name []byte) {
	tag := html.Node{DataAtom: atom.Lookup(name)}
	if tag.DataAtom == atom.Xmp || tag.DataAtom == atom.Listing {
		name = []byte("pre")
	}
	for i := len(b.open) - 1; i > 0; i-- {
		n := b.open[i]
		if n.Data == string(name) || isHeading(n) && isHeading(&tag) {
			if !isBlock(n) && n.DataAtom != 0 && !isOpaque(n) && slices.ContainsFunc(b.open[i:], isBlock) {
				// In <b><p></b>, the paragraph stays open.
				b.open = slices.Delete(b.open, i, i+1)
			} else {
				b.open = b.open[:i]
			}
			return
		}
		if n.DataAtom == atom.Table || isCell(n) && !isTablePart(&tag) {
			return
		}
	}
}

// isOpaque reports whether an element's content is not shown as text.
func isOpaque(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Title, atom.Svg, atom.Template, atom.Iframe, atom.Noembed, atom.Select, atom.Datalist,
		atom.Textarea, atom.Canvas, atom.Video, atom.Audio, atom.Noscript, atom.Rp:
		return true
	}
	return false
}
