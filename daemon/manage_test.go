package daemon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/google/go-cmp/cmp"

	"seekd/search/searchtest"
	"seekd/socket"
)

// decodeJSONLines lets the OpenAPI file describe JSON Lines as a list.
func decodeJSONLines(body io.Reader, _ http.Header, _ *openapi3.SchemaRef, _ openapi3filter.EncodingFn) (any, error) {
	text, err := io.ReadAll(body)
	list := []any{}
	for line := range bytes.Lines(text) {
		var item any
		if err := json.Unmarshal(line, &item); err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, err
}

func linesOf[T any](t testing.TB, r response) (list []T) {
	t.Helper()
	if r.status != http.StatusOK {
		t.Fatal(r.body)
	}
	for line := range strings.Lines(r.body) {
		var item T
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			t.Fatal(err)
		}
		list = append(list, item)
	}
	return list
}

func (w *world) list(body string) []socket.Entry {
	w.t.Helper()
	return linesOf[socket.Entry](w.t, w.call(http.MethodPost, "/v1/cache/list", body))
}

func (w *world) wantListed(body string, queries ...string) {
	w.t.Helper()
	var got []string
	for _, e := range w.list(body) {
		got = append(got, e.Query)
	}
	if !slices.Equal(got, queries) {
		w.t.Errorf("%s lists %q, want %q", body, got, queries)
	}
}

// job runs a job, and returns its last line.
func (w *world) job(name, body string) socket.JobLine {
	w.t.Helper()
	lines := linesOf[socket.JobLine](w.t, w.call(http.MethodPost, "/v1/cache/"+name, body))
	return lines[len(lines)-1]
}

// filesWith returns the names of the files in the cache folder that hold text.
func (w *world) filesWith(text string) (names []string) {
	paths, _ := filepath.Glob(filepath.Join(w.dir, "cache", "*"))
	for _, path := range paths {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func TestWholeWords(t *testing.T) {
	w := newWorld(t)
	for _, query := range []string{"django tips", "algorithm", "Go bbolt", "学习go语言", "c++ 1.0.1", "c# #include", "c 1.0", "データベース設計"} {
		w.want("miss", fmt.Sprintf(`{"query": %q}`, query))
		w.move(time.Second)
	}
	for words, want := range map[string][]string{
		"go":       {"学习go语言", "Go bbolt"},
		"go bbolt": {"Go bbolt"},
		"go bb":    nil,
		"语言":       {"学习go语言"},
		"設計":       {"データベース設計"},
		"データ":      nil,
		"c":        {"c 1.0"},
		"c++":      {"c++ 1.0.1"},
		"#include": {"c# #include"},
		"1.0":      {"c 1.0"},
	} {
		w.wantListed(fmt.Sprintf(`{"query": %q, "wholeWords": true}`, words), want...)
	}
}

func TestFilters(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "Go bbolt"}`)
	w.move(48 * time.Hour)
	w.want("miss", `{"query": "CAFÉ au lait", "engine": "private"}`)
	w.engine.Respond(searchtest.Reply(200, `{"success": true, "data": [{"url": "https://acme.example/", "title": "Say \"Größe\" \\o/"}]}`))
	w.want("miss", `{"query": "thin", "limit": 2}`)

	w.wantListed(``, "thin", "CAFÉ au lait", "Go bbolt")
	w.wantListed(`{"limit": 1}`, "thin")
	w.wantListed(`{"query": " go   BBOLT "}`, "Go bbolt")
	w.wantListed(`{"query": "cafe\u0301"}`, "CAFÉ au lait")
	w.wantListed(`{"query": "acme"}`)
	w.wantListed(`{"text": "ACME.example"}`, "thin")
	w.wantListed(`{"text": "\"größe\" \\o/"}`, "thin")
	w.wantListed(`{"text": "position"}`) // a name in the JSON is no text of the entry's
	w.wantListed(`{"engine": "Private"}`, "CAFÉ au lait")
	w.wantListed(`{"olderThan": 3600}`, "Go bbolt")
	w.wantListed(`{"newerThan": 3600, "engine": "fastcrw"}`, "thin")

	all := w.list(``)
	w.wantListed(fmt.Sprintf(`{"ids": [%q]}`, all[1].ID), "CAFÉ au lait")
	w.wantListed(fmt.Sprintf(`{"ids": [%q, %q]}`, all[2].ID, all[0].ID), "thin", "Go bbolt")
	w.wantListed(`{"ids": ["000000000000"]}`)
	if all[0].State != socket.Fresh || all[2].State != socket.Expired || all[2].Rows != 8 || all[2].Results != nil {
		t.Errorf("got %+v", all)
	}
	if whole := w.list(`{"results": true}`)[0]; len(whole.Results) != 1 || whole.Results[0].URL != "https://acme.example/" {
		t.Errorf("got %+v", whole)
	}
}

func TestAMistakeRemovesNothing(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "q"}`)
	for _, body := range []string{
		``, `{}`, `null`, `[]`, `{"ids": []}`, `{"text": ""}`, `{"text": " \u0007"}`, `{"engine": "fastcrw", "txt": "other"}`,
		`{"engine": "nope"}`, `{"ids": ["abc"]}`, `{"olderThan": -1}`, `{"olderThan": "7d"}`, `{"limit": 1}`,
		`{"engine": "fastcrw", "exact": true}`,
	} {
		if r := w.call(http.MethodPost, "/v1/cache/remove", body); r.status != http.StatusBadRequest {
			t.Errorf("%s: %s", body, r.body)
		}
	}
	if r := w.call(http.MethodPost, "/v1/cache/clear", `{"engine": "private"}`); r.status != http.StatusBadRequest {
		t.Error(r.body)
	}
	w.want("hit", `{"query": "q"}`)
}

func TestRemovedTextIsInNoFile(t *testing.T) {
	for name, body := range map[string]string{"remove": `{"text": "zanzibar"}`, "clear": ``} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.want("miss", `{"query": "zanzibar"}`)
			w.want("miss", `{"query": "zanzibar", "cache": "refresh"}`)
			w.want("miss", `{"query": "other"}`)
			if err := os.WriteFile(w.daemon.cache.Path()+".damaged", []byte("zanzibar"), 0o600); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff([]string{"cache.db", "cache.db.damaged"}, w.filesWith("zanzibar")); diff != "" {
				t.Fatal(diff)
			}
			done, removed, other := w.job(name, body).Done, 1, "hit"
			if name == "clear" {
				removed, other = 2, "miss"
			}
			if files := w.filesWith("zanzibar"); done.Removed != removed || done.Remains != nil || files != nil {
				t.Errorf("%+v, and the text is in %q", done, files)
			}
			w.want(other, `{"query": "other"}`)
			w.want("miss", `{"query": "zanzibar"}`)
		})
	}
}

func TestRemoveSaysWhenTextRemains(t *testing.T) {
	w := newWorld(t)
	w.want("miss", `{"query": "zanzibar"}`)
	obstacle := w.daemon.cache.Path() + ".new" // where a compaction would write
	if err := os.MkdirAll(filepath.Join(obstacle, "full"), 0o700); err != nil {
		t.Fatal(err)
	}
	if done := w.job("remove", `{"query": "zanzibar"}`).Done; done.Removed != 1 || len(done.Remains) != 1 {
		t.Errorf("got %+v", done)
	}
	if _, err := w.client.Compact(t.Context(), nil); err == nil || !strings.Contains(err.Error(), obstacle) {
		t.Errorf("got %v", err)
	}
	if err := os.RemoveAll(obstacle); err != nil {
		t.Fatal(err)
	}
	// Nothing matches any more, and the text goes all the same.
	if done := w.job("remove", `{"query": "zanzibar"}`).Done; done.Removed != 0 || done.Remains != nil || w.filesWith("zanzibar") != nil {
		t.Errorf("got %+v", done)
	}
}

func TestListsAcrossChunksInOrder(t *testing.T) {
	w := newWorld(t)
	const n = 600
	w.importText(w.records("q", n, time.Hour))
	entries := w.list(``)
	for i, e := range entries {
		if e.Query != fmt.Sprint("q ", n-1-i) {
			t.Fatalf("entry %d is %s", i, e.Query)
		}
	}
	if done := w.job("remove", `{"query": "q 1"}`).Done; len(entries) != n || done.Removed != 111 || len(w.list(``)) != n-111 {
		t.Errorf("%d entries, then %+v", len(entries), done)
	}
}

func TestAJobStreamsItsProgress(t *testing.T) {
	w := newWorld(t)
	seen := make(chan struct{})
	w.daemon.routes["/v1/cache/compact"][0].Serve = func(c *Call) error {
		return c.streamJob(func(report func(socket.Progress)) (socket.Cleanup, error) {
			report(socket.Progress{Step: "compacting", Done: 1, Total: 2})
			select {
			case <-seen:
			case <-c.Request.Context().Done():
			}
			return socket.Cleanup{Removed: 7}, nil
		})
	}
	done, err := w.client.Compact(t.Context(), func(p socket.Progress) {
		if w.want("miss", `{"query": "meanwhile"}`); p.Done == 1 {
			close(seen)
		}
	})
	if err != nil || done.Removed != 7 {
		t.Errorf("got %+v, %v", done, err)
	}
}
