package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"seekd/socket"
)

func (b *bench) recall() {
	for _, s := range b.sites {
		samples := b.alternate(
			timed(20, func() {
				title := strings.Fields(rows(query(rand.IntN(s.entries)))[0].Title)
				words := strings.Join(title[:2+rand.IntN(3)], " ")
				if reply := must(s.client.Recall(context.Background(), socket.RecallRequest{Query: words})); len(reply.Data.Results) == 0 {
					check(fmt.Errorf("recall found nothing for %q", words))
				}
			}),
			timed(100, func() {
				s.search(socket.Request{Query: "what is " + query(rand.IntN(s.entries)) + "?", Similar: new(true)}, socket.Similar)
			}))
		s.report("Recall of 2 to 4 words", lasting(samples[0].p50), under(lasting(50*time.Millisecond)))
		s.report("A `similar` hit", lasting(samples[1].p50), under(lasting(2*time.Millisecond)))
	}
}

// manage times each job once, through the command line, and leaves the cache as it was.
func (b *bench) manage() {
	for _, s := range b.sites {
		job := func(name string, entriesAfter int, args ...string) {
			took := elapsed(func() { s.output(s.binary, append([]string{"cache"}, args...)...) })
			if have := s.cachedEntries(); have != entriesAfter {
				check(fmt.Errorf("after %s there are %d entries, not %d", name, have, entriesAfter))
			}
			s.report(name, lasting(took), target{})
		}
		all, export := s.cachedEntries(), filepath.Join(s.home, "export.jsonl")
		job("`cache list`, the newest", all, "list")
		job("`cache list`, all", all, "list", "--limit", "0")
		job("`cache export`", all, "export", export)
		job("`cache compact`", all, "compact")
		job("`cache remove`, of one, with its compaction", all-1, "remove", "--query", query(s.entries-1))
		job("`cache clear`", 0, "clear", "--yes")
		job("`cache import`", all, "import", export)
		check(os.Remove(export))
	}
}

func (s *site) cachedEntries() int {
	return must(s.client.Status(context.Background())).Cache.Entries
}
