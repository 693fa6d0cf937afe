package daemon

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"seekd/search/searchtest"
	"seekd/socket"
)

func (w *world) stats() socket.Stats {
	w.t.Helper()
	return linesOf[socket.Stats](w.t, w.call(http.MethodGet, "/v1/stats", ""))[0]
}

func TestEverySearchAndCallIsCounted(t *testing.T) {
	w := newWorld(t)
	release := w.hold()
	var searching sync.WaitGroup
	for range 3 {
		searching.Go(func() { w.call(http.MethodPost, "/v1/search", `{"query": "zanzibar"}`) })
	}
	w.awaitWaiters(3)
	release()
	searching.Wait()
	w.call(http.MethodPost, "/v1/search/batch", `{"requests": [{"query": "zanzibar"}, {"query": "zanzibar"}, {"query": ""}]}`)
	w.want("bypass", `{"query": "zanzibar", "cache": "bypass"}`)
	w.want("miss", `{"query": "zanzibar", "engine": "private"}`)
	w.engine.Respond(searchtest.Reply(500, `{}`))
	w.want("stale", `{"query": "zanzibar", "cache": "refresh", "allowStale": true}`)
	w.engine.Respond(searchtest.Reply(429, `{}`, "Retry-After", "600"))
	for range 3 {
		w.want("rate_limited", `{"query": "other"}`)
	}

	stats := w.stats()
	want := map[string]socket.Counts{
		"fastcrw": {
			Hits: 2, Shared: 2, Stale: 1, Misses: 1, Bypassed: 1, Failed: 3, SavedCalls: 4,
			UpstreamCalls: 4, UpstreamRateLimited: 1, UpstreamErrors: 1, LocalRateLimited: 2,
		},
		"private": {Misses: 1, UpstreamCalls: 1},
	}
	if diff := cmp.Diff(want, stats.Engines, cmpopts.IgnoreFields(socket.Counts{}, "UpstreamSeconds", "SavedSeconds")); diff != "" {
		t.Error(diff)
	}
	if w.wantCalls(int(stats.Total.UpstreamCalls)); stats.Total.Searches() != 11 || stats.Cache.Entries != 2 {
		t.Errorf("got %+v and %+v", stats.Total, stats.Cache)
	}

	metrics := w.call(http.MethodGet, "/metrics", "").body
	for _, line := range []string{
		`# TYPE seekd_searches_total counter`,
		`seekd_searches_total{engine="fastcrw",outcome="hit"} 2`,
		`seekd_searches_total{engine="fastcrw",outcome="failed"} 3`,
		`seekd_searches_total{engine="private",outcome="hit"} 0`,
		`seekd_upstream_calls_total{engine="fastcrw"} 4`,
		`seekd_rate_limited_total{engine="fastcrw",by="engine"} 1`,
		`seekd_rate_limited_total{engine="fastcrw",by="seekd"} 2`,
		`seekd_cache_entries 2`,
		`seekd_build_info{version="1.2.3"} 1`,
	} {
		if !strings.Contains(metrics, line+"\n") {
			t.Errorf("no %s in\n%s", line, metrics)
		}
	}
	if strings.Contains(metrics, "zanzibar") || strings.Contains(metrics, `seekd_hold_off_seconds{engine="fastcrw"} 0`) {
		t.Error(metrics)
	}
}

func TestCountsOutliveARestartAndAClear(t *testing.T) {
	w := newWorld(t)
	for _, between := range []func(){w.start, func() { w.job("clear", "") }, w.start} {
		w.importText(w.line(`, "tookSeconds": 1.5`))
		w.want("hit", `{"query": "q", "limit": 1}`)
		between()
	}
	if total := w.stats().Total; total != (socket.Counts{Hits: 3, SavedCalls: 3, SavedSeconds: 4.5}) {
		t.Errorf("got %+v", total)
	}
}

func TestCountsAreWrittenOnlyWhenSavedAndChanged(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "q"}`)
	writes := func(action func()) bool {
		before, _ := os.ReadFile(w.daemon.cache.Path())
		action()
		after, _ := os.ReadFile(w.daemon.cache.Path())
		return !bytes.Equal(before, after)
	}
	if writes(func() { w.want("hit", `{"query": "q"}`); w.stats() }) {
		t.Error("a hit wrote to the file")
	}
	if !writes(w.daemon.ledger.save) || writes(w.daemon.ledger.save) {
		t.Error("the first save, and no other, should write")
	}
	if hits := w.stats().Total.Hits; hits != 1 {
		t.Errorf("%d hits", hits)
	}
}

func TestCountsByDay(t *testing.T) {
	w := newWorld(t, "SEEKD_CACHE_TTL=20d")
	year, month, day := w.now().Date()
	w.move(time.Date(year, month, day+1, 12, 0, 0, 0, time.Local).Sub(w.now()))
	w.want("miss", `{"query": "q"}`)
	w.daemon.ledger.collect()
	w.move(48 * time.Hour)
	w.want("hit", `{"query": "q"}`)
	days := w.stats().Days
	if last := days[socket.StatsDays-3:]; len(last) != 3 || last[0].Misses != 1 || last[1].Searches() != 0 ||
		last[2].Hits != 1 || last[2].Date != w.now().Format(time.DateOnly) {
		t.Errorf("got %+v", last)
	}

	w.move(100 * 24 * time.Hour)
	w.want("miss", `{"query": "q"}`)
	w.start()
	if all := w.daemon.ledger.total(); len(all.Days) != 1 || w.stats().Total.Searches() != 3 {
		t.Errorf("old days should go, and their counts stay: %+v", all)
	}
}
