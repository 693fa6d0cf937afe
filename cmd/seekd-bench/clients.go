package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"seekd/search/searchtest"
)

// cached returns a query that is in the cache, and text that its results have.
func (s *site) cached() (text, want string) {
	text = query(rand.IntN(s.entries))
	return text, rows(text)[7].URL
}

// timedOnHits returns the turn of a contender that makes n cached searches.
func (s *site) timedOnHits(n int, search func(text string) []byte) func() sample {
	return func() sample {
		times := make([]time.Duration, n)
		for i := range times {
			var reply []byte
			text, want := s.cached()
			times[i] = elapsed(func() { reply = search(text) })
			contain(reply, want)
		}
		return summarize(times, 0)
	}
}

func (b *bench) commandLine() {
	for _, s := range b.sites {
		calls := s.engine.Calls()
		samples := b.alternate(
			s.timedOnHits(50, func(text string) []byte { return s.output(s.binary, "search", text) }),
			s.timedOnHits(50, func(text string) []byte { return s.curl(`{"query":"` + text + `"}`) }))
		wantCalls(s.engine, calls)
		s.compare("`seekd search`, whole process", lasting(samples[0].p50), "curl", lasting(samples[1].p50), atMost(0.5))
	}
}

// plugins times cached searches inside each host. The scripts in hosts take a
// query, a URL that its results must have and a count, and print each search's
// seconds.
func (b *bench) plugins() {
	module := strings.TrimSpace(string(must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output())))
	plugins, scripts := filepath.Join(module, "socket", "plugins"), filepath.Join(module, "cmd", "seekd-bench", "hosts")
	for _, s := range b.sites {
		for _, host := range []struct {
			name    string
			command []string
		}{
			{"the opencode and DSH plugins' client, in Node", []string{"node", filepath.Join(scripts, "node.mjs")}},
			{"Neovim", []string{"nvim", "--headless", "--clean", "--cmd", "set rtp+=" + filepath.Join(plugins, "nvim"), "-S", filepath.Join(scripts, "nvim.lua")}},
			{"Emacs", []string{"emacs", "--batch", "-Q", "-L", filepath.Join(plugins, "emacs"), "-l", filepath.Join(scripts, "emacs.el")}},
		} {
			calls := s.engine.Calls()
			inside := b.alternate(func() sample {
				text, want := s.cached()
				cmd := s.command(host.command[0], host.command[1:]...)
				cmd.Env = append(cmd.Environ(), "QUERY="+text, "WANT="+want, "COUNT=200")
				var times []time.Duration
				for field := range strings.FieldsSeq(string(must(cmd.Output()))) {
					times = append(times, time.Duration(must(strconv.ParseFloat(field, 64))*float64(time.Second)))
				}
				if len(times) != 200 {
					check(fmt.Errorf("%s made %d searches", host.name, len(times)))
				}
				return summarize(times, 0)
			})[0]
			wantCalls(s.engine, calls)
			s.report("A hit from "+host.name, lasting(inside.p50), target{})
		}
	}
}

// wantCalls checks that what was timed came from a cache.
func wantCalls(engine *searchtest.Server, calls int) {
	if more := engine.Calls() - calls; more != 0 {
		check(fmt.Errorf("%d searches that should have been cached reached the engine", more))
	}
}
