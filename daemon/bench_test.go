package daemon

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"seekd/cache"
	"seekd/search"
	"seekd/search/searchtest"
)

// discard is a ResponseWriter that costs nothing.
type discard struct {
	header http.Header
	status int
}

func (d *discard) Header() http.Header         { return d.header }
func (d *discard) Write(b []byte) (int, error) { return len(b), nil }
func (d *discard) WriteHeader(status int)      { d.status = status }

// BenchmarkHit is the daemon's own share of a hit, for profiling. cmd/seekd-bench
// measures the whole.
func BenchmarkHit(b *testing.B) {
	const entries = 10_000
	w := newWorld(b)
	key := cache.Key{Engine: "fastcrw", Namespace: w.daemon.currentViews().own.targets["fastcrw"].namespace, Limit: 8}
	var stored []cache.Entry
	var searches []string
	for i := range entries {
		key.Query = fmt.Sprint("how to use the embedded key value store number ", i*7919%entries)
		entry, _ := cache.NewEntry(key, search.Answer{Results: searchtest.Rows(search.Query{Text: key.Query, Limit: 8})}, w.now())
		stored, searches = append(stored, entry), append(searches, fmt.Sprintf(`{"query":%q}`, key.Query))
	}
	if _, err := w.daemon.cache.Put(stored...); err != nil {
		b.Fatal(err)
	}
	var batches []string
	for batch := range slices.Chunk(searches, 8) {
		batches = append(batches, `{"requests":[`+strings.Join(batch, ",")+`]}`)
	}
	for path, bodies := range map[string][]string{"/v1/search": searches, "/v1/search/batch": batches} {
		b.Run(path[1:], func(b *testing.B) {
			req := httptest.NewRequestWithContext(asCaller(b.Context(), Caller{}), http.MethodPost, path, nil)
			body, reply := new(strings.Reader), &discard{header: http.Header{}}
			req.Body = io.NopCloser(body)
			for i := 0; b.Loop(); i++ {
				body.Reset(bodies[i*31%len(bodies)])
				req.ContentLength = body.Size()
				w.daemon.serveHTTP(reply, req)
			}
			if w.wantCalls(0); reply.status != http.StatusOK {
				b.Error(reply.status)
			}
		})
	}
}
