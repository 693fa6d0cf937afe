package mcptool

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"seekd/search"
)

// link takes brackets only in pairs, so that it keeps /wiki/Go_(game) whole and
// stops at the end of a Markdown link.
var link = sync.OnceValue(func() *regexp.Regexp {
	const char = "[^\\s<>\"'`\\\\()\\[\\]]"
	return regexp.MustCompile(`https?://(?:` + char + `|\(` + char + `*\))+`)
})

// bareLinks returns a row for each link in text, but for those to domain.
func bareLinks(text, domain string) search.Results {
	var rows search.Results
	seen := map[string]bool{}
	for _, found := range link().FindAllString(text, -1) {
		found = strings.TrimRight(found, ".,;:!?*")
		u, err := url.Parse(found)
		if err != nil || seen[found] || strings.HasSuffix("."+u.Hostname(), "."+domain) {
			continue
		}
		seen[found] = true
		rows = append(rows, search.Result{URL: found})
	}
	return rows.Clean(search.MaxLimit)
}
