package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/search/match"
	"seekd/socket"
)

// shownSnippetLength keeps a page of results to about a screen; --json has it all.
const shownSnippetLength = 400

func (a *app) printReply(reply *socket.Reply, query string) {
	var page strings.Builder
	for i, row := range reply.Data.Results {
		row.Snippet = match.Snippet(search.PlainLines(row.Snippet), query, shownSnippetLength)
		page.WriteString(a.formatRow(i+1, row, ""))
	}
	a.out.Printf("%s%s\n", page.String(), a.out.Paint(term.Dim, a.out.Wrap(provenance(reply), 0)))
	a.warn(reply.Warnings...)
}

// formatRow returns one numbered result, with a last line of its own if note is
// not empty, and a blank line after it.
func (a *app) formatRow(number int, row search.Result, note string) string {
	const indent = "    "
	var text strings.Builder
	fmt.Fprintf(&text, "%2d. %s\n", number, a.out.Paint(term.Bold, a.out.Wrap(search.Plain(row.Title), len(indent))))
	fmt.Fprintln(&text, indent+a.out.Paint(term.Cyan, search.Plain(row.URL)))
	snippet := search.Truncate(search.PlainLines(row.Snippet), shownSnippetLength)
	if !row.Published.IsZero() {
		snippet = strings.TrimSuffix(row.Published.Format(time.DateOnly)+" · "+snippet, " · ")
	}
	for line := range strings.Lines(strings.ReplaceAll(snippet, "\t", indent)) {
		words := strings.TrimLeft(line, " ")
		margin := indent + line[:len(line)-len(words)] // code keeps its own indentation
		fmt.Fprintln(&text, strings.TrimRight(margin+a.out.Wrap(strings.TrimSpace(words), len(margin)), " "))
	}
	if note != "" {
		fmt.Fprintln(&text, indent+a.out.Paint(term.Dim, a.out.Wrap(search.Plain(note), len(indent))))
	}
	return text.String() + "\n"
}

// provenance says where a reply came from, and how old it is.
func provenance(reply *socket.Reply) string {
	count := english.Plural(len(reply.Data.Results), "result", "")
	if len(reply.Data.Results) == 0 {
		count = "No results"
	}
	engine, age := search.Plain(reply.Engine), term.Ago(reply.Cache.AgeSeconds)
	switch reply.Cache.Status {
	case socket.Hit:
		return fmt.Sprintf("%s from the cache, fetched from %s %s", count, engine, age)
	case socket.Stale:
		return fmt.Sprintf("%s from the cache, stale: fetched from %s %s", count, engine, age)
	case socket.Similar:
		return fmt.Sprintf("%s from the cache for the similar query %q, fetched from %s %s", count, reply.Cache.Query, engine, age)
	case socket.Shared:
		return fmt.Sprintf("%s from %s just now, in one call with another search", count, engine)
	case socket.Bypassed:
		return fmt.Sprintf("%s from %s just now, not cached", count, engine)
	default:
		return fmt.Sprintf("%s from %s just now", count, engine)
	}
}
