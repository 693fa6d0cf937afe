package daemon

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

func (w *world) recalled(r response) []socket.Recalled {
	w.t.Helper()
	var reply socket.RecallReply
	if err := json.Unmarshal([]byte(r.body), &reply); err != nil || !reply.Success {
		w.t.Fatalf("%v in %s", err, r.body)
	}
	return reply.Data.Results
}

func (w *world) recall(body string) response {
	w.t.Helper()
	return w.call(http.MethodPost, "/v1/recall", body)
}

func TestRecallLeadsBackToAnExpiredSearch(t *testing.T) {
	w := newWorld(t)
	first := w.want("miss", `{"query": "Crème  brûlée", "limit": 3, "lang": "fr", "tbs": "qdr:y"}`).Reply
	w.want("miss", `{"query": "bbolt"}`)
	w.move(72 * time.Hour)
	w.start()

	rows := w.recalled(w.recall(`{"query": "CREME"}`))
	if len(rows) != 3 {
		t.Fatalf("got %+v", rows)
	}
	row := rows[2]
	if row.Result != first.Data.Results[2] || row.Description != row.Snippet || row.Position != 3 ||
		!row.FetchedAt.Equal(first.Cache.FetchedAt) || row.AgeSeconds/3600 != 72 {
		t.Errorf("got %+v", row)
	}
	again, _ := json.Marshal(socket.Request{Query: row.Query, Engine: row.Engine, Limit: row.Limit, Lang: row.Lang, TBS: row.TBS, Cache: socket.Only})
	w.want("stale", string(again))
	w.wantCalls(2)
}

func TestRecallRequests(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "bbolt pages", "limit": 20}`)
	w.want("miss", `{"query": "bbolt freelist", "limit": 20}`)
	w.want("bypass", `{"query": "unheard", "cache": "bypass"}`)
	for body, want := range map[string]int{
		`{"query": "bbolt"}`:                       8,
		`{"query": "bbolt", "limit": "many"}`:      8,
		`{"query": "bbolt", "limit": 0}`:           1,
		`{"query": "bbolt", "limit": 1e9}`:         20,
		`{"query": "bbolt", "onePerSearch": true}`: 2,
		`{"query": "unheard"}`:                     0,
		`{"query": "?!"}`:                          0,
	} {
		if got := len(w.recalled(w.recall(body))); got != want {
			t.Errorf("%s: %d rows, want %d", body, got, want)
		}
	}
	for body, want := range map[string]string{
		`{}`:                                "query is required",
		`[]`:                                "must be a JSON object",
		`{"query": 1}`:                      "query must be a string",
		`{"query": "a", "onePerSearch": 1}`: "onePerSearch must be true or false",
		`{"query": "a", "engine": "exa"}`:   `\"engine\" was ignored`,
		`{"query": "` + strings.Repeat("a", 2001) + `"}`: "the limit is 2000",
	} {
		if got := w.recall(body).body; !strings.Contains(got, want) {
			t.Errorf("%.40s: got %s, want %q", body, got, want)
		}
	}
}

func TestRecallIsForTheOwnerAndKeepsUnsharedEntriesApart(t *testing.T) {
	w := newWorld(t)
	root, owner := Caller{Owner, "0"}, Caller{Owner, "1000"}
	w.callAs(owner, http.MethodPost, "/v1/search", `{"query": "bbolt", "engine": "private"}`)
	for caller, want := range map[Caller]int{owner: 8, root: 0} {
		if got := len(w.recalled(w.callAs(caller, http.MethodPost, "/v1/recall", `{"query": "bbolt"}`))); got != want {
			t.Errorf("%+v recalls %d rows, want %d", caller, got, want)
		}
	}
	for _, caller := range []Caller{{Member, "1001"}, {Circle: Remote}} {
		if r := w.callAs(caller, http.MethodPost, "/v1/recall", `{"query": "bbolt"}`); r.status != http.StatusForbidden {
			t.Errorf("%+v got %s", caller, r.body)
		}
	}
}

func TestRecallSaysWhyThereIsNoCache(t *testing.T) {
	w := prepareWorld(t)
	if err := os.WriteFile(filepath.Join(w.dir, "cache"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w.start()
	if r := w.recall(`{"query": "bbolt"}`); r.Err == nil || !strings.Contains(r.Err.Message, "cannot be used") {
		t.Errorf("got %s", r.body)
	}
}

func TestRelatedFollowsOnlyAnEnginesFailure(t *testing.T) {
	w := newWorld(t)
	for _, query := range []string{"bbolt", "bbolt pages", "bbolt freelist", "bbolt freelist size", "cooking", "sailing", "chess"} {
		w.want("miss", `{"query": "`+query+`"}`)
	}
	w.engine.Respond(searchtest.Reply(http.StatusTooManyRequests, ""))
	const query = "bbolt freelist"
	_, err := w.client.Search(t.Context(), socket.Request{Query: query, Limit: 1})
	var got []string
	for _, row := range w.client.Related(t.Context(), query, err) {
		got = append(got, row.Query)
	}
	if want := "bbolt freelist size, bbolt freelist, bbolt pages"; strings.Join(got, ", ") != want {
		t.Errorf("after %v: got %q, want %s", err, got, want)
	}
	for _, err := range []error{nil, socket.ErrNoDaemon, &socket.Error{Code: search.InvalidRequest}} {
		if rows := w.client.Related(t.Context(), query, err); rows != nil {
			t.Errorf("after %v: got %+v", err, rows)
		}
	}
	w.wantCalls(8)
}
