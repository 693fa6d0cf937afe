package stress

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"seekd/socket"
)

// A cache of killBound holds over 700 of the stand-in's answers. So the last
// safeFromEviction that it was offered must all be there.
const (
	killBound        = "2MiB"
	safeFromEviction = 500
)

// A ledger is the answers that a daemon has given or imported, and must keep.
type ledger struct {
	mu      sync.Mutex
	offered int
	answers []*answer
}

type answer struct {
	query     string
	author    string // whose answers are in order of age
	confirmed bool   // the daemon has confirmed it
	mayBeGone bool   // a clear may have taken it
	gone      bool   // a clear has taken it
	serial    int
}

// offer has the daemon store n new answers, by way of store.
func (l *ledger) offer(author string, n int, store func([]string) error) error {
	var queries []string
	l.mu.Lock()
	for range n {
		l.offered++
		queries = append(queries, fmt.Sprint(author, " ", l.offered))
		l.answers = append(l.answers, &answer{query: queries[len(queries)-1], author: author, serial: l.offered})
	}
	answers := slices.Clone(l.answers[len(l.answers)-n:])
	l.mu.Unlock()
	err := store(queries)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d := range answers {
		d.confirmed = err == nil
	}
	return err
}

// clear accounts for a clear, which writes may overlap and a kill may cut short.
func (l *ledger) clear(run func() error) error {
	l.mu.Lock()
	before := slices.DeleteFunc(slices.Clone(l.answers), func(d *answer) bool { return !d.confirmed })
	l.mu.Unlock()
	err := run()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d := range l.answers {
		d.mayBeGone = true
	}
	for _, d := range before {
		d.gone = err == nil
	}
	return err
}

// audit checks the cache against the ledger, and forgets what has left it.
func (l *ledger) audit(s *site) (checked, evicted int) {
	s.t.Helper()
	var queries []string
	for _, d := range slices.Backward(l.answers) { // against the order of eviction, which goes on
		queries = append(queries, d.query)
	}
	cached, err := s.cached(queries)
	s.must(err)
	olderStays := map[string]bool{}
	l.answers = slices.DeleteFunc(l.answers, func(d *answer) bool {
		switch {
		case cached[d.query] && d.gone:
			s.t.Errorf("%q is back after a clear", d.query)
		case cached[d.query]:
			checked++
			d.confirmed, d.mayBeGone, olderStays[d.author] = true, false, true
			return false
		case !d.confirmed || d.mayBeGone:
		case olderStays[d.author] || d.serial > l.offered-safeFromEviction:
			s.t.Errorf("%q is lost, with %d offered", d.query, l.offered)
		default:
			evicted++
		}
		return true
	})
	return checked, evicted
}

func TestKillLosesNoAnswer(t *testing.T) {
	t.Parallel()
	s, rng := newSite(t, "SEEKD_CACHE_MAX_SIZE="+killBound), random(0)
	var book ledger
	var checked, evicted int
	during := map[string]int{}
	kills := quickOrLong(10, 200)
	d := s.Serve()
	for round := range kills {
		if round%8 == 0 { // it is new, or has been cleared
			s.must(book.offer("imported", 2*safeFromEviction, s.load))
		}
		var work sync.WaitGroup
		var job atomic.Value
		var killed atomic.Bool
		keepAt := func(step func() error) {
			work.Go(func() {
				var err error
				for err == nil {
					err = step()
				}
				if _, refused := errors.AsType[*socket.Error](err); refused || !killed.Load() {
					t.Errorf("round %d: %v", round, err)
				}
			})
		}
		for _, author := range []string{"first", "second"} {
			keepAt(func() error { return book.offer(author, 1, s.searchUnwarned) })
		}
		jobs := random(1 + round)
		job.Store("")
		keepAt(func() error { return s.manage(&book, jobs, round%8 == 7, &job) })

		time.Sleep(time.Duration(rng.Int64N(int64(250 * time.Millisecond))))
		killed.Store(true)
		during[job.Load().(string)]++
		d.Kill()
		work.Wait()
		if round%5 == 0 { // and once more, while it starts
			starting := s.Spawn(s.Command("serve"))
			time.Sleep(time.Duration(rng.Int64N(int64(10 * time.Millisecond))))
			starting.Kill()
		}

		d = s.Serve()
		n, gone := book.audit(s)
		checked, evicted = checked+n, evicted+gone
		if notes := s.notes(); notes != "" || t.Failed() {
			t.Fatalf("after kill %d: %s\n%s", round, notes, d.Log())
		}
	}
	t.Logf("%d kills, during %v; %d answers offered, %d hits checked after a restart, %d evictions",
		kills, during, book.offered, checked, evicted)
}

func (s *site) searchUnwarned(queries []string) error {
	reply, err := s.search(queries[0])
	if err == nil && len(reply.Warnings) > 0 {
		s.t.Errorf("%s: %q", queries[0], reply.Warnings)
	}
	return err
}

// manage does one random job, and keeps its name in job meanwhile. Only some
// rounds clear, or the cache would never fill.
func (s *site) manage(book *ledger, rng *rand.Rand, mayClear bool, job *atomic.Value) (err error) {
	switch n := rng.IntN(6); {
	case mayClear && n > 0:
		job.Store("clear")
		return book.clear(func() error {
			_, err := s.client.Clear(s.ctx(), nil)
			return err
		})
	case n < 3:
		job.Store("import")
		return book.offer("imported", 40, s.load)
	default:
		job.Store("compaction")
		_, err = s.client.Compact(s.ctx(), nil)
		return err
	}
}
