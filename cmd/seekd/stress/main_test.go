package stress

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"seekd/cmd/internal/rig"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

var (
	long = flag.Bool("long", false, "run each test at length")
	seed = flag.Uint64("seed", 1, "the seed of all random choices")
)

func TestMain(m *testing.M) { rig.Main(m) }

func quickOrLong[T any](quick, full T) T {
	if *long {
		return full
	}
	return quick
}

// random returns one of the seed's streams.
func random(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }

// A site is a home whose engine is not paced, and a client of its daemon.
type site struct {
	*rig.Home
	t      *testing.T
	client *socket.Client
	file   string // the cache's
}

func newSite(t *testing.T, env ...string) *site {
	h := rig.NewHome(t, append(env, "SEEKD_FASTCRW_RATE=0")...)
	dir := filepath.Join(h.Dir, "cache")
	h.Env = append(h.Env, "SEEKD_CACHE_DIR="+dir)
	return &site{h, t, h.Client(), filepath.Join(dir, "cache.db")}
}

// ctx turns a hang into a failure. It is no measure of speed.
func (s *site) ctx() context.Context {
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	s.t.Cleanup(cancel)
	return ctx
}

// search makes a search, and fails the test if it is answered wrongly.
func (s *site) search(query string) (*socket.Reply, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	reply, err := s.client.Search(ctx, socket.Request{Query: query})
	if err == nil {
		s.checkRows(query, reply.Data.Results)
	}
	return reply, err
}

// want makes a search that must be answered in the given way, and returns its warnings.
func (s *site) want(status socket.CacheStatus, query string) string {
	s.t.Helper()
	reply, err := s.search(query)
	if err != nil || reply.Cache.Status != status {
		s.t.Fatalf("%s: want a %s, got %.200v, %v", query, status, reply, err)
	}
	return strings.Join(reply.Warnings, "\n")
}

// wantStored checks that a new answer is cached.
func (s *site) wantStored(query string) {
	s.t.Helper()
	if warnings := s.want(socket.Miss, query); warnings != "" {
		s.t.Fatalf("%s: %s", query, warnings)
	}
	s.want(socket.Hit, query)
}

func rowsOf(query string) search.Results {
	return searchtest.Rows(search.Query{Text: query, Limit: search.DefaultLimit})
}

func (s *site) checkRows(query string, rows search.Results) {
	if !slices.Equal(rows, rowsOf(query)) {
		s.t.Errorf("a wrong answer to %q: %v", query, rows)
	}
}

// cached returns those of queries that the cache answers, and checks the answers.
func (s *site) cached(queries []string) (map[string]bool, error) {
	found, ctx := map[string]bool{}, s.ctx()
	for batch := range slices.Chunk(queries, socket.MaxBatchSize) {
		var requests []socket.Request
		for _, query := range batch {
			requests = append(requests, socket.Request{Query: query, Cache: socket.Only})
		}
		outcomes, err := s.client.Batch(ctx, requests)
		if err != nil {
			return nil, err
		}
		for i, o := range outcomes {
			if o.Err == nil {
				s.checkRows(batch[i], o.Reply.Data.Results)
				found[batch[i]] = o.Reply.Cache.Status == socket.Hit
			} else if o.Err.Code != search.NotCached {
				s.t.Errorf("%s: %v", batch[i], o.Err)
			}
		}
	}
	return found, nil
}

// load imports the answers that the engine would give to queries.
func (s *site) load(queries []string) error {
	var export bytes.Buffer
	for _, query := range queries {
		line, _ := json.Marshal(socket.Record{
			Engine: "fastcrw", Query: query, Limit: search.DefaultLimit, FetchedAt: time.Now(), Results: rowsOf(query),
		})
		export.Write(append(line, '\n'))
	}
	report, err := s.client.Import(s.ctx(), &export, false)
	if err == nil && report.Bad > 0 {
		s.t.Errorf("%+v", report)
	}
	return err
}

func (s *site) status() *socket.Status {
	s.t.Helper()
	status, err := s.client.Status(s.ctx())
	s.must(err)
	return status
}

func (s *site) notes() string { return strings.Join(s.status().Notes, "\n") }

func (s *site) fileSize() int64 {
	info, err := os.Stat(s.file)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func numbered(prefix string, n int) (queries []string) {
	for i := range n {
		queries = append(queries, fmt.Sprint(prefix, " ", i))
	}
	return queries
}
