package main

import (
	"cmp"
	"io/fs"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"seekd/docs"
	"seekd/search"
	"seekd/search/searchtest"
)

// engineDelay is the pause that the stand-in makes, as a real engine would take time.
const engineDelay = 400 * time.Millisecond

// A manual is the web of the stand-in engine: the sections of seekd's own docs.
type manual []section

type section struct {
	row   search.Result
	words map[string]int
}

func readManual() (m manual, err error) {
	names, err := fs.Glob(docs.Pages, "*.md")
	for _, name := range names {
		page, err := fs.ReadFile(docs.Pages, name)
		if err != nil {
			return nil, err
		}
		var pageTitle string
		for i, text := range strings.Split(string(page), "\n## ") {
			heading, body, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
			row := search.Result{URL: "https://seekd.example/docs/" + name, Title: heading, Snippet: search.Truncate(firstProse(body), 160)}
			if i == 0 {
				pageTitle = heading
			} else {
				row.URL, row.Title = row.URL+"#"+strings.Join(words(heading), "-"), pageTitle+": "+heading
			}
			s := section{row, map[string]int{}}
			for _, word := range words(strings.Repeat(heading+" ", 3) + body) {
				s.words[word]++
			}
			m = append(m, s)
		}
	}
	return m, err
}

// firstProse returns the first paragraph that is no table, code or heading.
func firstProse(markdown string) string {
	for i, part := range strings.Split(markdown, "```") {
		for paragraph := range strings.SplitSeq(part, "\n\n") {
			if text := search.Plain(paragraph); i%2 == 0 && text != "" && !strings.ContainsAny(text[:1], "|#") {
				return text
			}
		}
	}
	return ""
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// rank returns the sections that have any of q's words, by tf-idf.
func (m manual) rank(q search.Query) search.Results {
	scores := map[search.Result]float64{}
	for _, word := range words(q.Text) {
		having := slices.DeleteFunc(slices.Clone(m), func(s section) bool { return s.words[word] == 0 })
		for _, s := range having {
			scores[s.row] += math.Log1p(float64(s.words[word])) * math.Log1p(float64(len(m))/float64(len(having)))
		}
	}
	rows := slices.SortedFunc(maps.Keys(scores), func(a, b search.Result) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.URL, b.URL))
	})
	return rows[:min(len(rows), q.Limit)]
}

func (m manual) respond(w http.ResponseWriter, _ *http.Request, q search.Query) {
	time.Sleep(engineDelay)
	searchtest.WriteRows(w, m.rank(q))
}
