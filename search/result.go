package search

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strings"
	"time"
)

// Bounds on one row. Longer text is cut; a row with a longer URL is dropped.
const (
	maxTitleLength   = 500  // code points
	maxSnippetLength = 4000 // code points
	maxURLLength     = 4096 // bytes
)

// A Result is one row of an answer.
type Result struct {
	URL       string    `json:"url"`
	Title     string    `json:"title"`
	Snippet   string    `json:"snippet"`
	Published time.Time `json:"publishedDate,omitzero"`
}

// Results are the rows of an answer, best first. Their JSON form is fastCRW's,
// which repeats the snippet as "description" and numbers the rows.
type Results []Result

// MarshalJSON always gives a list, never null.
func (rs Results) MarshalJSON() ([]byte, error) {
	type row struct {
		URL         string    `json:"url"`
		Title       string    `json:"title"`
		Description string    `json:"description"`
		Snippet     string    `json:"snippet"`
		Position    int       `json:"position"`
		Published   time.Time `json:"publishedDate,omitzero"`
	}
	rows := make([]row, len(rs))
	for i, r := range rs {
		rows[i] = row{r.URL, r.Title, r.Snippet, r.Snippet, i + 1, r.Published}
	}
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(rows)
	return bytes.TrimSpace(buf.Bytes()), err
}

// Clean returns at most limit rows of rs that are safe to pass on: each has an
// http or https URL, a title (the URL, if it had none) and only [Plain] text.
// Every row from outside the daemon goes through here.
func (rs Results) Clean(limit int) Results {
	return rs.clean(limit, isWebURL)
}

func (rs Results) clean(limit int, allowed func(*url.URL) bool) Results {
	kept := make(Results, 0, min(len(rs), limit))
	for _, r := range rs {
		if len(kept) == limit {
			break
		}
		r.URL = strings.ReplaceAll(strings.TrimSpace(r.URL), " ", "%20")
		if len(r.URL) > maxURLLength || Plain(r.URL) != r.URL {
			continue
		}
		if u, err := url.Parse(escapeStrayPercents(r.URL)); err != nil || !allowed(u) {
			continue
		}
		if r.Title = Plain(r.Title); r.Title == "" {
			r.Title = r.URL
		}
		r.Title = Truncate(r.Title, maxTitleLength)
		r.Snippet = Truncate(Plain(r.Snippet), maxSnippetLength)
		if r.Published = r.Published.UTC(); r.Published.Year() < 1 || r.Published.Year() > 9999 {
			r.Published = time.Time{} // JSON cannot hold it
		}
		kept = append(kept, r)
	}
	return kept
}

// escapeStrayPercents lets url.Parse accept a link such as /100%-cotton, which
// browsers open and engines return.
func escapeStrayPercents(link string) string {
	return strings.ReplaceAll(link, "%", "%25")
}

func isWebURL(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func isFileURL(u *url.URL) bool {
	return u.Scheme == "file" && u.Path != ""
}
