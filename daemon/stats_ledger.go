package daemon

import (
	"context"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"seekd/cache"
	"seekd/daemon/config"
	"seekd/socket"
)

const (
	// countsState names the cache's record of counts.
	countsState = "counts"
	// saveCountsEvery is the most counting that a crash can lose.
	saveCountsEvery = 5 * time.Minute
)

// A ledger gathers the engines' meters by day, and keeps the sums in the cache.
// It adds to what is there, so a cache that opens late loses none of its own.
type ledger struct {
	store  *cache.Cache
	wall   func() time.Time
	meters map[string]*meter // by engine ID; the map does not change

	mu      sync.Mutex
	saved   sums // as last seen in the cache, for when its file is lost
	unsaved sums
}

// sums are counts by engine, and the same again by date.
type sums struct {
	Since   time.Time        `json:"since"`
	Engines map[string]tally `json:"engines"`
	Days    map[string]tally `json:"days"`
}

func newLedger(store *cache.Cache, wall func() time.Time, engines []*config.Engine) *ledger {
	l := &ledger{store: store, wall: wall, meters: map[string]*meter{}}
	for _, e := range engines {
		l.meters[e.Descriptor.ID] = new(meter)
	}
	return l
}

// collect books to today what the meters have counted.
func (l *ledger) collect() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, m := range l.meters {
		if t := m.take(); t != (tally{}) {
			now := l.wall()
			l.unsaved.add(sums{now.UTC().Truncate(time.Second), map[string]tally{id: t}, map[string]tally{dateOf(now, 0): t}})
		}
	}
}

// total returns all that has been counted.
func (l *ledger) total() sums {
	l.collect()
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sum()
}

// keep saves the counts now and then, until ctx ends.
func (l *ledger) keep(ctx context.Context) {
	for ticks := time.Tick(saveCountsEvery); ; l.save() {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// save writes the counts down if they have changed. If it cannot, they wait for
// the next time.
func (l *ledger) save() {
	l.collect()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unsaved.Since.IsZero() {
		return
	}
	all, oldest := l.sum(), dateOf(l.wall(), socket.StatsDays-1)
	maps.DeleteFunc(all.Days, func(date string, _ tally) bool { return date < oldest })
	if l.store.SaveState(countsState, appendJSON(nil, all)) == nil {
		l.saved, l.unsaved = all, sums{}
	}
}

// sum adds what is unsaved to what is saved. The caller holds l.mu.
func (l *ledger) sum() (all sums) {
	var stored sums
	if json.Unmarshal(l.store.State(countsState), &stored) == nil {
		l.saved = stored
	}
	all.add(l.saved)
	all.add(l.unsaved)
	return all
}

func (s *sums) add(later sums) {
	if s.Since.IsZero() {
		*s = sums{later.Since, map[string]tally{}, map[string]tally{}}
	}
	for id, t := range later.Engines {
		s.Engines[id] = s.Engines[id].plus(t)
	}
	for date, t := range later.Days {
		s.Days[date] = s.Days[date].plus(t)
	}
}
