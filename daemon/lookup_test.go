package daemon

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"seekd/search"
	"seekd/search/searchtest"
)

const noPacing = "SEEKD_FASTCRW_RATE=0"

func TestMissThenHit(t *testing.T) {
	w := newWorld(t)
	miss := w.want("miss", `{"query": " café  OR tea", "session": "a"}`)
	file, _ := os.ReadFile(w.daemon.cache.Path())
	w.move(42 * time.Second)
	hit := w.want("hit", `{"query": "cafe\u0301\tOR tea\n", "limit": 8, "lang": null, "tbs": "", "engine": "fastcrw", "session": "b"}`)
	if diff := cmp.Diff(miss.Reply.Data, hit.Reply.Data); diff != "" || hit.Reply.Cache.AgeSeconds < 42 || len(hit.Reply.Data.Results) != 8 {
		t.Errorf("%s%s", diff, hit.body)
	}
	if diff := cmp.Diff([]search.Query{{Text: " café  OR tea", Limit: 8}}, w.engine.Queries()); diff != "" {
		t.Errorf("upstream: %s", diff)
	}
	if after, _ := os.ReadFile(w.daemon.cache.Path()); !bytes.Equal(file, after) {
		t.Error("a hit wrote to the file")
	}
	if strings.Contains(w.log.String(), "tea") {
		t.Errorf("the query is in the log: %s", w.log.String())
	}
}

func TestEachPartOfTheKey(t *testing.T) {
	w := newWorld(t, noPacing)
	for _, verdict := range []string{"miss", "hit"} {
		for _, body := range []string{
			`{"query": "a OR b"}`, `{"query": "a or b"}`, `{"query": "a OR b", "lang": "en"}`,
			`{"query": "a OR b", "tbs": "qdr:y"}`, `{"query": "a OR b", "limit": 7}`, `{"query": "a OR b", "engine": "private"}`,
		} {
			w.want(verdict, body)
		}
		w.start()
	}
	w.wantCalls(6)
}

func TestNamespace(t *testing.T) {
	w := newWorld(t)
	other := searchtest.NewFastCRW()
	defer other.Close()
	for _, step := range []struct{ url, cacheID, verdict string }{
		{w.engine.URL, "", "miss"},
		{strings.Replace(w.engine.URL, "//", "//me:password@", 1) + "/", "", "hit"},
		{other.URL, "", "miss"},
		{w.engine.URL, "team", "miss"},
		{other.URL, "team", "hit"},
	} {
		w.environ = []string{"CRW_API_URL=" + step.url, "SEEKD_FASTCRW_CACHE_ID=" + step.cacheID}
		w.start()
		w.want(step.verdict, `{"query": "q"}`)
	}
}

func TestFreshness(t *testing.T) {
	for _, test := range []struct {
		fields string
		rows   int
		ttl    time.Duration
	}{
		{``, 8, 24 * time.Hour},
		{``, 4, 24 * time.Hour},
		{``, 3, 10 * time.Minute},
		{`, "tbs": "qdr:h"`, 8, 5 * time.Minute},
		{`, "tbs": "qdr:d"`, 8, time.Hour},
		{`, "tbs": "qdr:w"`, 8, 6 * time.Hour},
		{`, "tbs": "qdr:m"`, 8, 24 * time.Hour},
		{`, "maxAge": 600`, 8, 10 * time.Minute},
		{`, "maxAge": 1e99`, 8, 24 * time.Hour},
	} {
		t.Run(fmt.Sprint(test.rows, test.fields), func(t *testing.T) {
			w := newWorld(t)
			w.engine.Respond(func(rw http.ResponseWriter, _ *http.Request, q search.Query) {
				searchtest.WriteRows(rw, searchtest.Rows(q)[:test.rows])
			})
			body := `{"query": "q"` + test.fields + `}`
			w.want("miss", body)
			w.move(test.ttl - time.Minute)
			w.want("hit", body)
			w.move(time.Minute)
			w.want("miss", body)
		})
	}
}

func TestFreshnessFollowsTodaysSettingsAndClock(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "q"}`)
	w.move(2 * time.Hour)
	if _, err := w.source(nil).Set("cache.ttl", "1h"); err != nil {
		t.Fatal(err)
	}
	w.want("stale", `{"query": "q", "cache": "only"}`)
	w.move(-90 * time.Minute)
	w.want("miss", `{"query": "q"}`)
	w.move(-time.Minute)
	w.want("miss", `{"query": "q"}`) // it was fetched in the future
}

func TestCacheModes(t *testing.T) {
	w := newWorld(t)
	w.want("not_cached", `{"query": "q", "cache": "only"}`)
	w.want("bypass", `{"query": "q", "cache": "bypass"}`)
	w.want("miss", `{"query": "q"}`)
	w.want("bypass", `{"query": "q", "cache": "bypass"}`)
	w.want("hit", `{"query": "q", "cache": "only"}`)
	w.move(25 * time.Hour)
	w.want("stale", `{"query": "q", "cache": "only"}`)
	w.want("not_cached", `{"query": "q", "cache": "only", "maxAge": 60}`)
	w.want("miss", `{"query": "q", "cache": "refresh"}`)
	w.want("miss", `{"query": "q", "cache": "refresh"}`)
	w.want("hit", `{"query": "q", "maxAge": 60}`)
	w.wantCalls(5)
}

func TestErrorsAndEmptyAnswersAreNeverStored(t *testing.T) {
	for verdict, respond := range map[string]searchtest.Responder{
		"miss":         searchtest.Reply(200, `{"success": true, "data": []}`),
		"engine_error": searchtest.Reply(500, `{"success": false, "error": "oops"}`),
		"rate_limited": searchtest.RateLimited(0),
		"bad_response": searchtest.Reply(200, `{"success": true, "data": [], "pad": "`+strings.Repeat("x", 4<<20)+`"}`),
	} {
		w := newWorld(t)
		w.want("miss", `{"query": "old"}`)
		w.engine.Respond(respond)
		w.want(verdict, `{"query": "new"}`)
		w.want(verdict, `{"query": "new"}`)
		w.want(verdict, `{"query": "old", "cache": "refresh"}`)
		if r := w.want("hit", `{"query": "old"}`); len(r.Reply.Data.Results) != 8 {
			t.Errorf("after %s: %s", verdict, r.body)
		}
		w.wantCalls(4)
	}
}

func TestStaleOnlyWhenAsked(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "q"}`)
	w.move(25 * time.Hour)
	w.engine.Respond(searchtest.RateLimited(0))
	if r := w.want("rate_limited", `{"query": "q"}`); !r.Err.StaleAvailable {
		t.Error(r.body)
	}
	if r := w.want("stale", `{"query": "q", "allowStale": true}`); !strings.Contains(r.body, `"warnings":["fastCRW 429`) {
		t.Error(r.body)
	}
	w.want("rate_limited", `{"query": "other", "allowStale": true}`)
	w.want("rate_limited", `{"query": "q", "allowStale": true, "cache": "bypass"}`)
}

func TestHoldOff(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "cached"}`)
	w.engine.Respond(searchtest.RateLimited(time.Hour))
	r := w.want("rate_limited", `{"query": "a"}`)
	if r.status != 429 || r.header.Get("Retry-After") != "3600" || r.Err.UpstreamStatus != 429 || r.Err.Engine != "fastcrw" {
		t.Errorf("%d %v %s", r.status, r.header, r.body)
	}
	w.engine.Respond(nil)
	w.move(5 * time.Minute)
	w.start()
	if r := w.want("rate_limited", `{"query": "b"}`); r.Err.RetryAfterSeconds > 600 || r.Err.RetryAfterSeconds < 540 || r.Err.UpstreamStatus != 0 {
		t.Error(r.body)
	}
	w.want("hit", `{"query": "cached"}`)
	w.wantCalls(2)
	w.want("miss", `{"query": "b", "engine": "private"}`)

	for _, step := range []struct{ key, verdict string }{{"another-key", "miss"}, {"", "rate_limited"}} {
		w.environ = append(w.environ, "CRW_API_KEY="+step.key)
		w.start()
		w.want(step.verdict, `{"query": "c", "cache": "refresh"}`)
	}
	w.move(10 * time.Minute)
	w.want("miss", `{"query": "b"}`)
}

func TestFailedStoreStillAnswers(t *testing.T) {
	w := newWorld(t, "SEEKD_CACHE_DIR=/dev/null/cache")
	if r := w.want("miss", `{"query": "q"}`); len(r.Reply.Data.Results) != 8 || !strings.Contains(r.body, "was not cached") {
		t.Error(r.body)
	}
	if s := w.status(); !s.Available || len(s.Notes) != 1 {
		t.Errorf("%+v", s)
	}
}

func TestEngineThatMayNotBeStored(t *testing.T) {
	w := newWorld(t, "SEEKD_FASTCRW_STORE=false")
	w.want("miss", `{"query": "q"}`)
	w.want("miss", `{"query": "q"}`)
	if s := w.status(); s.Cache.Entries != 0 || !strings.Contains(s.Reason, "never kept on disk") {
		t.Errorf("%+v", s)
	}
}

func TestEchoedKeyGoesNowhere(t *testing.T) {
	const key = "planted-key-0123"
	w := newWorld(t, "CRW_API_KEY="+key, "SEEKD_LOG_LEVEL=debug")
	w.engine.Respond(searchtest.Reply(200, `{"success": true, "data": [{"url": "https://a.example/`+key+`", "title": "`+key+`"}]}`))
	seen := w.want("miss", `{"query": "q"}`).body
	w.engine.Respond(searchtest.Reply(401, `{"success": false, "error": "bad key `+key+`"}`))
	seen += w.want("engine_auth", `{"query": "r"}`).body + w.call(http.MethodGet, "/v1/status", "").body
	file, _ := os.ReadFile(w.daemon.cache.Path())
	if strings.Contains(seen+w.log.String()+string(file), key) {
		t.Errorf("%s\n%s", seen, w.log.String())
	}
}
