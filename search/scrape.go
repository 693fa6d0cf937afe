package search

import (
	"strings"
	"unicode"
)

// A Scraped is a page as an engine fetched it, not yet cleaned.
type Scraped struct {
	Title, Markdown string
	// Status is the site's HTTP status, or 0 if the engine did not say. After a
	// failure it is all that is set.
	Status   int
	Warnings []string
}

// StripControls is [Plain] for a page: it removes the same characters, but
// leaves the layout as it is. Every kind of line break becomes "\n".
func StripControls(s string) string {
	return strings.Map(func(r rune) rune {
		if ' ' <= r && r <= '~' || unicode.Is(unicode.Zs, r) {
			return r
		}
		return safeRune(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}
