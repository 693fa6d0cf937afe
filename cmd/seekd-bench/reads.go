package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"seekd/socket"
)

// reader returns a function that reads a URL over the socket, which must be answered
// in the given way, and returns the Markdown.
func (in *instance) reader(status socket.CacheStatus, question string) func(url string) []byte {
	return func(url string) []byte {
		reply := must(in.client.Read(in.ctx, socket.ReadRequest{URL: url, Question: question}))
		require(reply.Cache.Status == status, "%s is a %s", url, reply.Cache.Status)
		return []byte(reply.Data.Markdown)
	}
}

// firstReads asks each MCP server for the whole of pages that it has not seen.
func (b *bench) firstReads() {
	in, m := b.newInstance(b.binary).serve(), b.manuals()
	ours, searxng, crw := in.startMCP(nil, b.binary, "mcp", "--read"), in.startSearXNG(m.url), in.startCRW(m.url)
	for i, pages := range [][]task{m.small[:40], m.large[:10]} {
		took := b.alternate(
			timed(m.unread(pages), ours.tool("web_read", `{"url":%q,"maxTokens":1000000}`)),
			timed(m.unread(pages), searxng.tool("web_url_read", `{"url":%q}`)),
			timed(m.unread(pages), crw.tool("crw_scrape", `{"url":%q,"maxLength":0}`)))
		row("First read over MCP, "+[]string{"small", "large"}[i]+" page", seconds, took[0], "mcp-searxng", took[1], atMost(1.0/3))
		row("…", seconds, took[0], "crw-mcp", took[2], atMost(0.5))
	}
}

// questions sets a question about a cached page beside the same request for a new one.
func (b *bench) questions() {
	in, m := b.newInstance(b.binary).serve(), b.manuals()
	for _, markdownSize := range []int{50_000, 1_000_000} {
		path, pages := m.book(markdownSize, in.reader(socket.Miss, ""))
		newURL := func() string { return m.unread([]task{{ask: path}})()[0].ask }
		cachedURL := newURL()
		whole := in.reader(socket.Miss, "")(cachedURL)
		question := func() task {
			words := pages[rand.IntN(len(pages))].want
			return task{words, words[strings.LastIndexByte(words, ' ')+1:]}
		}
		took := b.alternate(
			timed(times(20, question), func(words string) []byte { return in.reader(socket.Hit, words)(cachedURL) }),
			timed(times(3, question), func(words string) []byte { return in.reader(socket.Miss, words)(newURL()) }))
		row("Question on a cached "+size(float64(len(whole))), seconds, took[0], "first read", took[1], atMost(0.1))
	}
}

// manyPages fills a cache with pages. On the way it times recall, and lets the daemon idle.
func (b *bench) manyPages() {
	in, m := b.newInstance(b.binary).serve(), b.manuals()
	var have int
	readUpTo := func(pages int) {
		for ; have < pages; have++ {
			timed(m.unread(m.all[have%len(m.all):][:1]), in.reader(socket.Miss, ""))()
		}
	}
	recall := timed(times(40, func() task {
		return task{m.all[rand.IntN(min(have, len(m.all)))].want, `"passages":[{"url":"` + m.url}
	}), in.recallText)

	readUpTo(b.pages / 10)
	inFew := b.alternate(recall)[0]
	readUpTo(b.pages / 5)
	time.Sleep(15 * b.turn)
	row(fmt.Sprintf("Idle daemon after %s pages", count(have)), size, float64(procValue(in.daemon, "status", "RssAnon")<<10), "", 0, under(30e6))
	readUpTo(b.pages)
	row(fmt.Sprintf("Recall in %s pages", count(have)), seconds, b.alternate(recall)[0], "a tenth", inFew, under(0.020), atMost(10))
}
