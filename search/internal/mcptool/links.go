package mcptool

import (
	"regexp"
	"strings"
	"sync"

	"seekd/search"
)

const maxLinks = 100

// link takes brackets only in pairs, so that it keeps /wiki/Go_(game) whole and
// stops at the end of a Markdown link.
var link = sync.OnceValue(func() *regexp.Regexp {
	const char = "[^\\s<>\"'`\\\\()\\[\\]]"
	return regexp.MustCompile(`https?://(?:` + char + `|\(` + char + `*\))+`)
})

// bareLinks returns a row for each link in text, except those to domain.
func bareLinks(text, domain string) search.Results {
	var rows search.Results
	seen := map[string]bool{}
	for _, found := range link().FindAllString(text, maxLinks) {
		found = strings.TrimRight(found, ".,;:!?*")
		if seen[found] || search.InDomain(search.Host(found), domain) {
			continue
		}
		seen[found] = true
		rows = append(rows, search.Result{URL: found})
	}
	return rows.Clean(search.MaxLimit)
}
