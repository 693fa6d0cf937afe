package exa

import (
	"strings"

	"seekd/search"
	"seekd/search/internal/fetch"
	"seekd/search/internal/mcptool"
)

const (
	separator    = "\n\n---\n\n"
	nothingFound = "No search results found. Please try a different query."
)

// read parses Exa's text, which is blocks like this with separators between:
//
//	Title: Unix sockets in Go
//	URL: https://example.org/uds
//	Published: 2026-03-04T00:00:00.000Z
//	Author: N/A
//	Highlights:
//	Call net.Listen.
//
// A page's own Markdown may hold the separator too, so a piece that does not
// start with a title, a URL and a date continues the block before it.
func read(result mcptool.Result) (search.Answer, bool) {
	text := strings.TrimSpace(strings.ReplaceAll(result.Text(separator), "\r\n", "\n"))
	if text == nothingFound {
		return search.Answer{}, true
	}
	var (
		rows   search.Results
		pieces [][]string // of each row's snippet
	)
	for piece := range strings.SplitSeq(text, separator) {
		if row, ok := parseBlock(piece); ok {
			rows, pieces = append(rows, row), append(pieces, []string{row.Snippet})
		} else if last := len(rows) - 1; last >= 0 {
			pieces[last] = append(pieces[last], piece)
		}
	}
	for i := range rows {
		rows[i].Snippet = strings.Join(pieces[i], separator)
	}
	return search.Answer{Results: rows}, len(rows) > 0
}

func parseBlock(block string) (row search.Result, ok bool) {
	rest, hasTitle := strings.CutPrefix(block, "Title:")
	title, rest, hasURL := strings.Cut(rest, "\nURL:") // a title may have line breaks
	link, rest, _ := strings.Cut(rest, "\n")
	published, rest, hasDate := cutHeader(rest, "Published:")
	if !hasTitle || !hasURL || !hasDate {
		return search.Result{}, false
	}
	_, rest, _ = cutHeader(rest, "Author:")
	if title = strings.TrimSpace(title); title == "N/A" {
		title = ""
	}
	snippet, highlighted := strings.CutPrefix(rest, "Highlights:")
	if !highlighted {
		snippet = strings.TrimPrefix(rest, "Text:")
	}
	return search.Result{URL: link, Title: title, Snippet: snippet, Published: fetch.Date(published)}, true
}

// cutHeader takes the first line off text if it starts with name.
func cutHeader(text, name string) (value, rest string, found bool) {
	if rest, found = strings.CutPrefix(text, name); found {
		value, rest, _ = strings.Cut(rest, "\n")
	}
	return value, rest, found
}
