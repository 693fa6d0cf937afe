package extract

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
)

// embeddedThread returns as HTML the thread in a page's JSON data, or "" if there is
// none. GitHub sends an issue's comments only in that form, for its scripts to show.
func (p *page) embeddedThread() string {
	const maxDepth = 16
	var thread strings.Builder
	seen := map[string]bool{}
	more := false
	var visit func(value gjson.Result, depth int)
	visit = func(value gjson.Result, depth int) {
		if depth > maxDepth || !strings.Contains(value.Raw, `"bodyHTML"`) {
			return
		}
		body, id, title := value.Get("bodyHTML"), value.Get("id").Str, value.Get("title").Str
		if body.Exists() && !seen[id] && (title != "") == (thread.Len() == 0) {
			if title != "" {
				fmt.Fprintf(&thread, "<h1>%s</h1>", html.EscapeString(title))
			}
			author := cmp.Or(value.Get("author.login").Str, "ghost") // GitHub's name for a deleted account
			date, _, _ := strings.Cut(value.Get("createdAt").Str, "T")
			fmt.Fprintf(&thread, "<p><b>%s</b> · %s</p><div>%s</div>", html.EscapeString(author), html.EscapeString(date), body.Str)
			seen[id] = id != ""
		}
		more = more || value.Get("frontTimelineItems.pageInfo.hasNextPage").Bool()
		value.ForEach(func(_, child gjson.Result) bool {
			if child.Type == gjson.JSON {
				visit(child, depth+1)
			}
			return true
		})
	}
	visit(gjson.Parse(p.data), 0)
	if more && thread.Len() > 0 {
		p.warn(morePosts)
	}
	return thread.String()
}
