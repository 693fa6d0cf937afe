package mcp

import (
	"fmt"
	"strings"
	"time"

	"seekd/search"
)

// Bounds on text, in code points.
const (
	maxTitle   = 150
	maxSnippet = 300
	maxEcho    = 200 // of a query that is said back
)

// escape returns untrusted text as Markdown that reads the same and does
// nothing, provided that it does not begin a line. Characters that are harmless
// where they stand, as in snake_case and R&D, are left alone: a backslash is a
// token, and ends up in the code that an agent copies.
func escape(text string) string {
	text = search.Plain(text)
	var b strings.Builder
	done := 0
	for i := range len(text) {
		if mayBeMarkup[text[i]] && isMarkup(text, i) {
			b.WriteString(text[done:i])
			b.WriteByte('\\')
			done = i
		}
	}
	if b.Len() == 0 {
		return text
	}
	return b.String() + text[done:]
}

var mayBeMarkup = [256]bool{'\\': true, '`': true, '*': true, '~': true, '[': true, ']': true, '<': true, '_': true, '&': true}

// isMarkup reports whether text[i], one of mayBeMarkup, is markup where it stands.
func isMarkup(text string, i int) bool {
	switch text[i] {
	case '_':
		return i == 0 || i == len(text)-1 || !isAlphanumeric(rune(text[i-1])) || !isAlphanumeric(rune(text[i+1]))
	case '&': // an entity, which could spell a control character
		rest := strings.TrimLeftFunc(strings.TrimPrefix(text[i+1:], "#"), isAlphanumeric)
		return strings.HasPrefix(rest, ";")
	}
	return true
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// escapeURL returns a link destination that ends only where the link does.
func escapeURL(url string) string {
	const unsafe = " \"()<>\\`"
	url = search.Plain(url)
	if !strings.ContainsAny(url, unsafe) {
		return url
	}
	var b strings.Builder
	for _, r := range url {
		if strings.ContainsRune(unsafe, r) {
			fmt.Fprintf(&b, "%%%02X", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// quote returns a query as it is said back.
func quote(query string) string {
	return `"` + escape(search.Truncate(query, maxEcho)) + `"`
}

// ago says how old something is.
func ago(seconds int64) string {
	switch age := time.Duration(seconds) * time.Second; {
	case age < time.Minute:
		return fmt.Sprintf("%d s ago", seconds)
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < 24*time.Hour:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	default:
		return fmt.Sprintf("%d d ago", age/(24*time.Hour))
	}
}

// A page is a tool's answer as it is being written.
type page struct {
	strings.Builder
	said map[string]bool // URLs and warnings
}

// line adds a line made of parts, which are Markdown.
func (p *page) line(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
	p.WriteByte('\n')
}

// first reports whether a URL or a warning is new to the page, and notes it.
func (p *page) first(key string) bool {
	if p.said[key] {
		return false
	}
	if p.said == nil {
		p.said = map[string]bool{}
	}
	p.said[key] = true
	return true
}

// row adds a result. The origin, if any, is Markdown that follows the link.
func (p *page) row(r search.Result, origin string) {
	var date, colon string
	if !r.Published.IsZero() {
		date = r.Published.Format(" (2006-01-02)")
	}
	if r.Snippet != "" {
		colon = ": "
	}
	p.line("- [", escape(search.Truncate(r.Title, maxTitle)), "](", escapeURL(r.URL), ")", date, origin,
		colon, escape(search.Truncate(r.Snippet, maxSnippet)))
}
