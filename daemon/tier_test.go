package daemon

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"seekd/search"
	"seekd/search/searchtest"
)

const anySearch = `{"query": "go bbolt"}`

func TestEntryTravelsWithItsFetchTime(t *testing.T) {
	tm := newTeam(t)
	a, b := tm.join(), tm.join()
	first := a.want("miss", anySearch).Reply
	b.move(time.Hour)
	second := b.want("hit", anySearch).Reply
	if second.Cache.FetchedAt != first.Cache.FetchedAt || second.Cache.AgeSeconds < 3600 || !slices.Equal(second.Data.Results, first.Data.Results) {
		t.Errorf("first %+v, then %+v", first, second)
	}
	b.await("the entry to be kept", func() bool { return b.status().Cache.Entries == 1 })
	a.await("the lease to end", func() bool { return len(tm.tier.under("lease:entry")) == 0 })

	before, _ := tm.tier.count("")
	if kept := b.want("hit", anySearch).Reply; kept.Cache.FetchedAt != first.Cache.FetchedAt {
		t.Errorf("it was kept as %+v", kept.Cache)
	}
	if after, _ := tm.tier.count(""); after != before {
		t.Errorf("a local hit made %d calls to the tier", after-before)
	}
	b.move(23 * time.Hour)
	b.want("miss", anySearch)
	a.wantCalls(2)
}

func TestEntryLivesInTheTierWhileFresh(t *testing.T) {
	for body, life := range map[string]time.Duration{anySearch: 24 * time.Hour, `{"query": "go bbolt", "tbs": "qdr:h"}`: 5 * time.Minute} {
		tm := newTeam(t)
		tm.join().want("miss", body)
		entries := tm.tier.under(entryPrefix)
		if len(entries) != 1 {
			t.Fatalf("the tier has %v", entries)
		}
		for name, v := range entries {
			if v.life != life || strings.Contains(name, "bbolt") {
				t.Errorf("%s is there as %s, for %v", body, name, v.life)
			}
		}
	}
}

func TestCacheModesApplyToTheTier(t *testing.T) {
	for fields, verdict := range map[string]string{
		`"cache": "only"`: "hit", `"cache": "refresh"`: "miss", `"cache": "bypass"`: "bypass", `"maxAge": 30`: "miss", `"limit": 3`: "miss",
	} {
		tm := newTeam(t)
		a, b := tm.join(), tm.join()
		a.want("miss", anySearch)
		a.await("the lease to end", func() bool { return len(tm.tier.under("lease:entry")) == 0 })
		b.move(time.Minute)
		b.want(verdict, `{"query": "go bbolt", `+fields+`}`)
	}
}

func TestWhatStaysOutOfTheTier(t *testing.T) {
	for name, c := range map[string]struct{ variable, fields string }{
		"bypass":      {"", `, "cache": "bypass"`},
		"not shared":  {"", `, "engine": "private"`},
		"local files": {"", `, "engine": "files"`},
		"not stored":  {"SEEKD_FASTCRW_STORE=false", ""},
		"loopback":    {"SEEKD_FASTCRW_CACHE_ID=", ""},
	} {
		t.Run(name, func(t *testing.T) {
			tm := newTeam(t)
			w := tm.join(c.variable)
			w.call(http.MethodPost, "/v1/search", `{"query": "go bbolt"`+c.fields+`}`)
			w.wantCalls(1)
			if puts, _ := tm.tier.count("Put"); puts > 0 || len(tm.tier.under("lease:entry")) > 0 {
				t.Errorf("the tier has %v", tm.tier.under(""))
			}
			if said := strings.Contains(fmt.Sprint(w.status().Notes), "fastcrw.cache_id"); said != (name == "loopback") {
				t.Errorf("status has the notes %q", w.status().Notes)
			}
		})
	}
}

func TestURLsThatDifferByMachine(t *testing.T) {
	for url, want := range map[string]bool{
		"http://localhost:3000": true, "http://127.1.2.3": true, "http://[::1]:3000": true, "http://0.0.0.0:3000": true,
		"http://crw.localhost.": true, "http://host.docker.internal:3000": true,
		"https://fastcrw.example": false, "http://192.0.2.1:3000": false, "http://localhost.example": false,
	} {
		if onThisMachine(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestValuesFromTheTierAreChecked(t *testing.T) {
	const key = "the-engines-key"
	edited := func(change func(*sharedEntry)) func(sharedEntry) string {
		return func(e sharedEntry) string { change(&e); return string(appendJSON(nil, e)) }
	}
	for name, c := range map[string]struct {
		value   func(sharedEntry) string
		verdict string
	}{
		"not JSON":          {func(sharedEntry) string { return "\xff{" }, "miss"},
		"another's":         {edited(func(e *sharedEntry) { e.Key.Query = "other" }), "miss"},
		"from the future":   {edited(func(e *sharedEntry) { e.FetchedAt = e.FetchedAt.Add(time.Hour) }), "miss"},
		"from a fast clock": {edited(func(e *sharedEntry) { e.FetchedAt = e.FetchedAt.Add(30 * time.Second) }), "hit"},
		"huge":              {edited(func(e *sharedEntry) { e.Rows[0].Title = strings.Repeat("x", maxSharedSize) }), "miss"},
		"no good row":       {edited(func(e *sharedEntry) { e.Rows = []search.Result{{URL: "file:///etc/passwd"}} }), "miss"},
		"unclean": {edited(func(e *sharedEntry) {
			e.Rows[0].URL, e.Rows[1].Title, e.Warnings = "javascript:alert(1)", "\x1b[2J"+key, []string{"\x1b[2J"}
			e.Rows = append(e.Rows, e.Rows...)
		}), "hit"},
	} {
		t.Run(name, func(t *testing.T) {
			tm := newTeam(t)
			a, b := tm.join(), tm.join("CRW_API_KEY="+key)
			a.want("miss", anySearch)
			a.await("the lease to end", func() bool { return len(tm.tier.under("lease:entry")) == 0 })
			for name, v := range tm.tier.under(entryPrefix) {
				entry, _ := decodeEntry(v.text)
				_ = tm.tier.Put(t.Context(), name, c.value(entry), time.Hour)
			}
			r := b.want(c.verdict, anySearch)
			if strings.Contains(r.body, "javascript") || strings.Contains(r.body, `\u001b`) || strings.Contains(r.body, key) || len(r.Reply.Data.Results) != 8 {
				t.Errorf("got %s", r.body)
			}
		})
	}
}

// raceFor has each daemon search while the first one's call is under way, and
// counts the verdicts.
func (tm *team) raceFor(respond searchtest.Responder) map[string]int {
	first, released := tm.members[0], make(chan struct{})
	first.engine.Respond(func(w http.ResponseWriter, r *http.Request, q search.Query) {
		<-released
		respond(w, r, q)
	})
	verdicts := make(chan string)
	for _, w := range tm.members {
		go func() { verdicts <- w.call(http.MethodPost, "/v1/search", anySearch).verdict() }()
		first.await("the call", func() bool { return first.engine.Calls() > 0 })
	}
	tm.awaitRefused(len(tm.members) - 1)
	close(released)
	counts := map[string]int{}
	for range tm.members {
		counts[<-verdicts]++
	}
	return counts
}

func TestOneCallForTheTeam(t *testing.T) {
	rows := func(n int) searchtest.Responder {
		return func(w http.ResponseWriter, _ *http.Request, q search.Query) {
			searchtest.WriteRows(w, searchtest.Rows(q)[:n])
		}
	}
	for name, c := range map[string]struct {
		respond  searchtest.Responder
		lastKey  string
		verdicts map[string]int
		calls    int
	}{
		"an answer":                  {rows(8), "other-key", map[string]int{"miss": 1, "shared": 2}, 1},
		"no rows":                    {rows(0), "other-key", map[string]int{"miss": 1, "shared": 2}, 1},
		"a failure":                  {searchtest.Reply(429, `{}`), "", map[string]int{"rate_limited": 3}, 1},
		"a failure with another key": {searchtest.Reply(401, `{}`), "other-key", map[string]int{"engine_auth": 3}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			tm := newTeam(t)
			tm.join()
			tm.join()
			last := tm.join("CRW_API_KEY=" + c.lastKey)
			if got := tm.raceFor(c.respond); !maps.Equal(got, c.verdicts) {
				t.Errorf("got %v", got)
			}
			last.wantCalls(c.calls)
			if name != "an answer" { // only those who waited are told of it
				last.engine.Respond(nil)
				last.await("the lease to end", func() bool { return len(tm.tier.under("lease:entry")) == 0 })
				last.want("miss", anySearch)
			}
		})
	}
}

func TestLeaseOfADeadHolderExpires(t *testing.T) {
	tm := newTeam(t)
	a, b := tm.join(), tm.join()
	a.want("miss", anySearch)
	a.await("the lease to end", func() bool { return len(tm.tier.under("lease:entry")) == 0 })
	name := slices.Collect(maps.Keys(tm.tier.under(entryPrefix)))[0]
	tm.tier.move(24 * time.Hour)
	_, _, _ = tm.tier.Claim(t.Context(), name, "", "the dead", leaseTerm)

	var searching sync.WaitGroup
	searching.Go(func() { b.want("miss", anySearch) })
	tm.awaitRefused(1)
	a.wantCalls(1)
	tm.tier.move(leaseTerm)
	searching.Wait()
}

func TestHoldOffIsTheTeams(t *testing.T) {
	tm := newTeam(t)
	a, b, otherKey := tm.join(), tm.join(), tm.join("CRW_API_KEY=other-key")
	a.want("miss", anySearch)
	a.engine.Respond(searchtest.Reply(429, `{}`, "Retry-After", "300"))
	a.want("rate_limited", `{"query": "one"}`)
	a.engine.Respond(nil)

	tm.tier.move(100 * time.Second)
	if left := b.want("rate_limited", `{"query": "two"}`).Err.RetryAfterSeconds; left > 200 || left < 140 {
		t.Errorf("%d s are left", left)
	}
	b.want("rate_limited", `{"query": "two", "cache": "bypass"}`)
	b.want("hit", anySearch)
	a.wantCalls(2)
	otherKey.want("miss", `{"query": "three"}`)

	tm.tier.move(200 * time.Second)
	b.move(200 * time.Second)
	b.want("miss", `{"query": "two"}`)
}

func TestTeamsQueueIsBounded(t *testing.T) {
	tm := newTeam(t)
	w := tm.join()
	tm.tier.locked(func() { tm.tier.wait = maxQueueWait + 7*time.Second })
	if r := w.want("rate_limited", anySearch); r.Err.RetryAfterSeconds != 7 {
		t.Errorf("got %s", r.body)
	}
	w.wantCalls(0)
}

func TestSearchesOutliveTheTier(t *testing.T) {
	for reason, fault := range map[string]func(over <-chan struct{}) error{
		"refused [redacted]": func(<-chan struct{}) error { return errors.New("refused a-password") },
		"too slow":           func(over <-chan struct{}) error { <-over; return nil },
	} {
		t.Run(reason, func(t *testing.T) {
			tm, over := newTeam(t), make(chan struct{})
			w := tm.join("SEEKD_VALKEY_TIMEOUT=")
			tm.tier.locked(func() { tm.tier.fault = func() error { return fault(over) } })
			w.want("miss", anySearch)
			w.want("hit", anySearch)
			w.want("miss", `{"query": "other"}`)
			w.await("status to say so", func() bool {
				s := w.status()
				return s.Available && !s.Tier.Available && strings.Contains(fmt.Sprint(s.Notes), reason)
			})
			if told := w.log.String() + w.call(http.MethodGet, "/v1/status", "").body; strings.Contains(told, "a-password") {
				t.Errorf("the password is in %s", told)
			}

			tm.tier.locked(func() { tm.tier.fault = nil })
			close(over)
			w.await("the tier to be rejoined", func() bool { return w.status().Tier.Available })
		})
	}
}

func TestTierFollowsTheSettings(t *testing.T) {
	tm := newTeam(t)
	w := tm.join()
	w.environ = append(w.environ, "SEEKD_VALKEY_URL=")
	w.start()
	before, _ := tm.tier.count("")
	w.want("miss", anySearch)
	if after, _ := tm.tier.count(""); after != before || w.status().Tier != nil {
		t.Errorf("while off, %d calls and the status %+v", after-before, w.status().Tier)
	}
	w.set("valkey.url", "valkey://tier.invalid")
	w.want("miss", `{"query": "two"}`)
	w.set("valkey.url", "")
	w.want("miss", `{"query": "three"}`)
	if entries := tm.tier.under(entryPrefix); len(entries) != 1 {
		t.Errorf("the tier has %v", entries)
	}
}
