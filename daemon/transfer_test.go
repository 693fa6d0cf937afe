package daemon

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	utf "golang.org/x/text/encoding/unicode"

	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// records returns an export of the queries "prefix 0", "prefix 1" and so on, of about the given age.
func (w *world) records(prefix string, n int, age time.Duration) string {
	var text []byte
	start := w.now().Add(-age)
	for i := range n {
		q := search.Query{Text: fmt.Sprint(prefix, " ", i), Limit: search.DefaultLimit}
		text = append(appendJSON(text, socket.Record{
			Engine: "fastcrw", Query: q.Text, Limit: q.Limit, FetchedAt: start.Add(time.Duration(i) * time.Millisecond), Results: searchtest.Rows(q),
		}), '\n')
	}
	return string(text)
}

// line returns a good line, in which fields override the usual ones.
func (w *world) line(fields string) string {
	return fmt.Sprintf(`{"engine": "fastcrw", "query": "q", "limit": 1, "fetchedAt": %q, "results": [{"url": "https://a.example/"}]%s}`+"\n",
		w.now().Add(-time.Minute).Format(time.RFC3339), strings.ReplaceAll(fields, "\n", ""))
}

func (w *world) importText(text string) socket.ImportReport {
	w.t.Helper()
	return linesOf[socket.ImportReport](w.t, w.call(http.MethodPost, "/v1/cache/import", text))[0]
}

func (w *world) wantImport(text string, want socket.ImportReport) {
	w.t.Helper()
	if diff := cmp.Diff(want, w.importText(text)); diff != "" {
		w.t.Error(diff)
	}
}

func (w *world) export() string {
	w.t.Helper()
	return w.call(http.MethodPost, "/v1/cache/export", "").body
}

func TestAnExportGivesHitsAfterClearAndElsewhere(t *testing.T) {
	w := newWorld(t)
	searches := []string{
		`{"query": "plain"}`, `{"query": "filtered", "lang": "pt_br", "tbs": "qdr:h", "limit": 3}`,
		`{"query": "mine", "engine": "private"}`, `{"query": "odd \u009b2J \u202e 😀 \"<x>\""}`,
	}
	var replies []*socket.Reply
	for _, body := range searches {
		replies = append(replies, w.want("miss", body).Reply)
	}
	export := w.export()
	if strings.ContainsFunc(export, func(r rune) bool { return unicode.IsControl(r) && r != '\n' || r == '\u202e' }) {
		t.Errorf("not safe on a terminal: %q", export)
	}
	w.wantImport(export, socket.ImportReport{Present: 4})
	w.job("clear", "")
	other := prepareWorld(t, "CRW_API_URL="+w.engine.URL, "SEEKD_PRIVATE_URL="+w.engine.URL)
	other.start()
	for _, to := range []*world{w, other} {
		to.wantImport(export, socket.ImportReport{Imported: 4})
		for i, body := range searches {
			got := to.want("hit", body).Reply
			got.Cache.Status, got.Cache.AgeSeconds = socket.Miss, 0
			if diff := cmp.Diff(replies[i], got); diff != "" {
				t.Error(diff)
			}
		}
		if diff := cmp.Diff(export, to.export()); diff != "" {
			t.Error(diff)
		}
	}
	w.wantCalls(4)
}

func TestEntriesFromAnotherURLAnswerOnlyIfAdopted(t *testing.T) {
	from, to := newWorld(t), newWorld(t)
	from.want("miss", `{"query": "q"}`)
	report := to.importText(from.export())
	if report.Imported != 1 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "another URL than "+to.engine.URL) {
		t.Errorf("got %+v", report)
	}
	to.want("not_cached", `{"query": "q", "cache": "only"}`)
	if state := to.list("")[0].State; state != socket.Unused {
		t.Errorf("it is %s", state)
	}
	adopted, err := to.client.Import(t.Context(), strings.NewReader(from.export()), true)
	if err != nil || adopted.Imported != 1 || adopted.Warnings != nil {
		t.Errorf("got %+v, %v", adopted, err)
	}
	to.want("hit", `{"query": "q"}`)
}

func TestImportSharesNothingThatMayNotBe(t *testing.T) {
	w := newWorld(t)
	first, second := Caller{Member, "70001"}, Caller{Member, "70002"}
	w.callAs(first, http.MethodPost, "/v1/search", `{"query": "theirs", "engine": "private", "limit": 1}`)
	export := w.export() + w.line(`, "engine": "private", "query": "unowned"`)
	w.job("clear", "")
	if report := w.importText(export); report.Imported != 2 || len(report.Warnings) != 1 {
		t.Errorf("got %+v", report)
	}
	for _, test := range []struct {
		caller         Caller
		query, verdict string
	}{{first, "theirs", "hit"}, {second, "theirs", "miss"}, {first, "unowned", "miss"}} {
		body := fmt.Sprintf(`{"query": %q, "engine": "private", "limit": 1}`, test.query)
		if r := w.callAs(test.caller, http.MethodPost, "/v1/search", body); r.verdict() != test.verdict {
			t.Errorf("%+v: %s", test, r.body)
		}
	}
	w.want("miss", `{"query": "theirs", "engine": "private", "limit": 1}`)
	w.want("hit", `{"query": "unowned", "engine": "private", "limit": 1}`)
}

func TestImportKeepsTheNewer(t *testing.T) {
	w := newWorld(t)
	older, newer := w.records("q", 1, 2*time.Hour), w.records("q", 1, time.Hour)
	w.wantImport(older, socket.ImportReport{Imported: 1})
	w.wantImport(newer+older+newer, socket.ImportReport{Imported: 1, Present: 2})
	if age := w.want("hit", `{"query": "q 0"}`).Reply.Cache.AgeSeconds; age < 3600 || age >= 7200 {
		t.Errorf("its age is %d s", age)
	}
	w.wantImport(w.records("expired", 1, 48*time.Hour)+w.records("gone", 2, 31*24*time.Hour), socket.ImportReport{Imported: 1, TooOld: 2})
	w.want("stale", `{"query": "expired 0", "cache": "only"}`)
}

func TestBadLinesAreNamedAndGoodOnesKept(t *testing.T) {
	w := newWorld(t, "CRW_API_KEY=planted-key", "SEEKD_PRIVATE_STORE=false")
	for line, reason := range map[string]string{
		"{\"engine\": \n":                  "not one whole, valid JSON object",
		"[1]\n":                            "it is a JSON array",
		"null\n":                           "engine is required",
		"{\"engine\": \"fastcrw\"}\n":      "fetchedAt is required",
		w.line(", \"query\": \"caf\xe9\""): "not UTF-8",
		w.line(`, "limit": "8"`):           "limit cannot be a JSON string",
		w.line(`, "fetchedAt": "today"`):   `"today" is not a time`,
		w.line(`, "fetchedAt": "2999-01-01T00:00:00Z"`):                          "in the future",
		w.line(`, "engine": "planted-key"`):                                      `no engine "[redacted]"`,
		w.line(`, "engine": "files"`):                                            "never kept on disk",
		w.line(`, "engine": "private"`):                                          "private.store is false",
		w.line(`, "query": " "`):                                                 "must not be blank",
		w.line(`, "query": "my planted-key"`):                                    "holds one of seekd's keys",
		w.line(`, "lang": 1`):                                                    "lang cannot be a JSON number",
		w.line(`, "lang": "?"`):                                                  "not a language tag",
		w.line(`, "owner": "bob"`):                                               "not a user ID",
		w.line(`, "source": "\u001b[2J"`):                                        "not one that seekd wrote",
		w.line(`, "results": [{"url": "file:///etc"}]`):                          "no results",
		w.line(`, "pad": "` + strings.Repeat("x", 3*socket.MaxImportLine) + `"`): "over the limit of 1 MiB",
	} {
		w.job("clear", "")
		r := w.importText(w.records("before", 1, time.Hour) + "\n" + line + w.records("after", 1, time.Hour))
		if r.Imported != 2 || r.Bad != 1 || r.BadLines[0].Line != 3 || !strings.Contains(r.BadLines[0].Reason, reason) {
			t.Errorf("want %q, got %+v", reason, r)
		}
	}
	if r := w.importText(strings.Repeat("x\n", 150)); r.Bad != 150 || len(r.BadLines) != socket.MaxNamedBadLines {
		t.Errorf("%d bad, %d named", r.Bad, len(r.BadLines))
	}
}

func TestImportedRowsAreCheckedAsAnEnginesAre(t *testing.T) {
	w := newWorld(t, "CRW_API_KEY=planted-key")
	report := w.importText(w.line(`, "query": " a   b ", "lang": "EN_us", "limit": 2, "tookSeconds": 1e300,
		"warnings": ["\u0007planted-key"], "results": [{"url": "javascript:x"},
		{"url": "https://a.example/?k=planted-key", "title": "\u001b[2Jred", "snippet": "planted-key"},
		{"url": "https://b.example/"}, {"url": "https://c.example/"}]`))
	if report.Imported != 1 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "2 results") {
		t.Errorf("got %+v", report)
	}
	reply := w.want("hit", `{"query": "a b", "lang": "en-US", "limit": 2}`).Reply
	want := search.Results{
		{URL: "https://a.example/?k=[redacted]", Title: "[2Jred", Snippet: "[redacted]"},
		{URL: "https://b.example/", Title: "https://b.example/"},
	}
	if diff := cmp.Diff(want, reply.Data.Results) + cmp.Diff([]string{"[redacted]"}, reply.Warnings); diff != "" {
		t.Error(diff)
	}
	if took := w.list("")[0].TookSeconds; took != w.engines[0].Timeout.Seconds() {
		t.Errorf("it took %v s", took)
	}
}

func TestImportReadsFilesAsEditorsSaveThem(t *testing.T) {
	w := newWorld(t)
	clean := w.records("größe", 2, time.Hour)
	wide, _ := utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		wide, strings.TrimSpace(clean), strings.ReplaceAll(clean, "\n", " \r\n\r\n"), "\ufeff" + strings.ReplaceAll(clean, "\n", "\n\ufeff"),
	} {
		w.job("clear", "")
		w.wantImport(text, socket.ImportReport{Imported: 2})
		w.want("hit", `{"query": "größe 1"}`)
	}
}

func TestImportReadsValuesAsOtherProgramsWriteThem(t *testing.T) {
	w := newWorld(t)
	fetched := w.now().Add(-time.Minute).Truncate(time.Second).In(time.FixedZone("", 2*60*60))
	for _, layout := range []string{"2006-01-02 15:04:05-07:00", "2006-01-02T15:04:05.000-0700", "2006-01-02 15:04:05-07"} {
		w.job("clear", "")
		w.importText(w.line(fmt.Sprintf(`, "limit": 2.0, "fetchedAt": %q`, fetched.Format(layout))))
		if got := w.want("hit", `{"query": "q", "limit": 2}`).Reply.Cache.FetchedAt; !got.Equal(fetched) {
			t.Errorf("%s: got %v", layout, got)
		}
	}
	if r := w.importText("\n"); len(r.Warnings) != 1 {
		t.Errorf("an empty input gave %+v", r)
	}
}

func TestImportIntoTooSmallACache(t *testing.T) {
	w := newWorld(t, "SEEKD_CACHE_MAX_SIZE=256KiB")
	w.want("miss", `{"query": "newest"}`)
	r := w.importText(w.records("old", 150, 2*time.Hour))
	if kept := w.status().Cache; r.NoRoom == 0 || r.Imported+r.NoRoom != 150 || kept.Entries != r.Imported+1 || kept.Bytes > kept.MaxBytes || r.Warnings != nil {
		t.Errorf("got %+v, and the cache is %+v", r, kept)
	}
	w.want("hit", `{"query": "newest"}`)
	w.want("hit", `{"query": "old 149"}`)
	if r = w.importText(w.records("newer", 20, time.Hour)); r.Imported != 20 || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "made way") {
		t.Errorf("got %+v", r)
	}
}

func TestSearchesGoOnDuringAnImportThatIsCutShort(t *testing.T) {
	w := newWorld(t)
	body, feed := io.Pipe()
	ended := make(chan error)
	go func() {
		_, err := w.client.Import(t.Context(), body, false)
		ended <- err
	}()
	io.WriteString(feed, w.records("q", importBatch+10, time.Hour))
	w.await("the first batch", func() bool { return w.daemon.cache.Summary().Entries == importBatch })
	w.want("hit", `{"query": "q 0"}`)
	w.want("miss", `{"query": "meanwhile"}`)
	feed.CloseWithError(io.ErrNoProgress)
	if err := <-ended; err == nil {
		t.Error("the import succeeded")
	}
	w.await("the rest of what arrived", func() bool { return w.daemon.cache.Summary().Entries > importBatch+1 })
}
