package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"

	"seekd/search/searchtest"
	"seekd/socket"
)

// start times the least that a command does.
func (b *bench) start() {
	in := b.newInstance(b.binary)
	version := func(program string) turn {
		return timed(times(100, func() task { return task{"version", "seekd"} }), func(ask string) []byte { return output(in.command(program, ask)) })
	}
	took := b.alternate(version(b.binary), version(b.oldBinary()))
	row("`seekd version`", seconds, took[0], "0.1.0", took[1], atMost(1.1))
}

// clients times a cached search and a cached read through each interface.
func (b *bench) clients() {
	in, m := b.large(), b.manuals()
	pages, large := m.unread(m.small[:40])(), m.unread(m.large[:10])()
	timed(fixed(append(pages, large...)...), in.reader(socket.Miss, ""))()
	searches := times(50, in.cachedSearch)
	cachedRead := func() task { return pages[rand.IntN(len(pages))] }
	reads, largeReads := times(50, cachedRead), fixed(large...)

	// mcp-searxng's cache is small, so it and seekd's server get the same few queries.
	engine, few := b.standIn(searchtest.NewSearXNG()), fixed(searches()...)
	ours, theirs := in.startMCP(nil, b.binary, "mcp", "--read"), in.startSearXNG(engine.URL)
	ourSearch, theirSearches := ours.tool("web_search", `{"query":%q}`), timed(few, theirs.tool("searxng_web_search", `{"query":%q}`))
	theirSearches()
	upstream := func() int { return b.engine.Calls() + engine.Calls() + int(m.requests.Load()) }
	before := upstream()

	command := func(path string, tasks func() []task, name, field string) {
		took := b.alternate(
			timed(tasks, func(ask string) []byte { return in.seekd(name, ask) }),
			timed(tasks, func(ask string) []byte { return in.curl("/v1/"+name, fmt.Sprintf(`{%q:%q}`, field, ask)) }))
		row(path, seconds, took[0], "curl", took[1], atMost(0.7))
	}
	command("Cached `seekd search`", searches, "search", "query")
	command("Cached `seekd read`", reads, "read", "url")
	command("… large page", largeReads, "read", "url")
	took := b.alternate(timed(few, ourSearch), theirSearches)
	row("Cached search over MCP", seconds, took[0], "mcp-searxng", took[1])

	both := func(name string, search, read turn) {
		took := b.alternate(search, read)
		fmt.Printf("|%s: search; read|%s; %s||||\n", name, seconds(took[0]), seconds(took[1]))
	}
	both("Socket", timed(searches, in.search), timed(reads, in.reader(socket.Hit, "")))
	both("MCP", timed(searches, ourSearch), timed(reads, ours.tool("web_read", `{"url":%q,"maxTokens":1000000}`)))
	plugins, scripts := filepath.Join(b.module, "socket", "plugins"), filepath.Join(b.module, "cmd", "seekd-bench", "hosts")
	host := func(name string, command ...string) {
		both(name, in.insideHost(command, "search", in.cachedSearch), in.insideHost(command, "read", cachedRead))
	}
	host("Node", "node", filepath.Join(scripts, "node.mjs"))
	host("Neovim", "nvim", "--headless", "--clean", "--cmd", "set rtp+="+filepath.Join(plugins, "nvim"), "-S", filepath.Join(scripts, "nvim.lua"))
	host("Emacs", "emacs", "--batch", "-Q", "-L", filepath.Join(plugins, "emacs"), "-l", filepath.Join(scripts, "emacs.el"))
	require(upstream() == before, "%d requests that should have been hits went upstream", upstream()-before)
}

// insideHost returns the turn of a script in hosts. A script gets its tasks as lines, each
// with a tab between what to ask and what the reply must have, and prints the seconds of each.
func (in *instance) insideHost(command []string, action string, next func() task) turn {
	return func() float64 {
		var lines []string
		for _, t := range times(100, next)() {
			lines = append(lines, t.ask+"\t"+t.want)
		}
		cmd := in.command(command[0], command[1:]...)
		cmd.Env = append([]string{"ACTION=" + action, "TASKS=" + strings.Join(lines, "\n")}, in.env...)
		var took []float64
		for field := range strings.FieldsSeq(string(output(cmd))) {
			took = append(took, must(strconv.ParseFloat(field, 64)))
		}
		require(len(took) == len(lines), "%s did %d tasks", command[0], len(took))
		return quantile(took, 0.5)
	}
}

// cachedSearch returns a query that is in the cache, and the URL of its last row.
func (in *instance) cachedSearch() task {
	text := query(rand.IntN(len(in.known)))
	return task{text, rows(text)[7].URL}
}

// search makes a search that must be a hit, and returns the URL of its last row.
func (in *instance) search(text string) []byte {
	reply := must(in.client.Search(in.ctx, socket.Request{Query: text}))
	require(reply.Cache.Status == socket.Hit && len(reply.Data.Results) == 8, "%q is a %s of %d rows", text, reply.Cache.Status, len(reply.Data.Results))
	return []byte(reply.Data.Results[7].URL)
}

func (in *instance) curl(route, body string) []byte {
	return output(in.command("curl", "--silent", "--unix-socket", in.socket, "--data", body, "http://seekd"+route))
}
