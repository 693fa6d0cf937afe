package daemon

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"seekd/cache"
	"seekd/search"
)

const (
	// entryPrefix is followed by a [cache.ID]. Its number is that of the format.
	entryPrefix = "entry1:"
	// maxSharedSize is more than the rows of any answer take.
	maxSharedSize = 1 << 20
	// maxClockSkew is how far ahead of ours a teammate's clock may be.
	maxClockSkew = time.Minute
	// maxUnkept bounds the entries that wait for the disk. The rest stay in the tier.
	maxUnkept = 1024
)

// A sharedEntry is a [cache.Entry] as the tier has it.
type sharedEntry struct {
	Key       cache.Key
	FetchedAt time.Time
	Took      time.Duration
	Warnings  []string `json:",omitempty"`
	Rows      []search.Result
}

func encodeEntry(e cache.Entry) string {
	rows, _ := e.Rows() // we have just encoded them
	return string(appendJSON(nil, sharedEntry{e.Key, e.FetchedAt.UTC(), e.Took, e.Warnings, rows}))
}

func decodeEntry(value string) (e sharedEntry, ok bool) {
	ok = len(value) <= maxSharedSize && json.Unmarshal([]byte(value), &e) == nil
	return e, ok
}

// readEntry returns the entry in a value from the tier, if it answers req. Anyone
// on the team can write there, so it is trusted no more than an engine is.
func (req *request) readEntry(value string, now time.Time) (cache.Entry, bool) {
	shared, ok := decodeEntry(value)
	if !ok || shared.Key != req.key || shared.FetchedAt.After(now.Add(maxClockSkew)) {
		return cache.Entry{}, false
	}
	if shared.FetchedAt.After(now) {
		shared.FetchedAt = now
	}
	t := req.target
	found := t.Descriptor.Clean(search.Answer{Results: shared.Rows, Warnings: shared.Warnings}, req.key.Limit, t.config.Secrets)
	entry, err := cache.NewEntry(req.key, found, shared.FetchedAt)
	entry.Took, entry.Age = min(max(shared.Took, 0), t.Descriptor.Timeout), now.Sub(shared.FetchedAt)
	return entry, err == nil && entry.Count > 0
}

// unkept are entries from the tier on their way into the cache.
type unkept struct {
	mu      sync.Mutex
	entries []cache.Entry
}

// keep stores an entry from the tier soon. Unlike an engine's answer it is safe
// where it is, so no caller waits for the disk.
func (d *Daemon) keep(e cache.Entry) {
	u := &d.unkept
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.entries) < maxUnkept {
		if u.entries = append(u.entries, e); len(u.entries) == 1 {
			d.flights.running.Go(d.storeUnkept)
		}
	}
}

// storeUnkept stores entries, all that have gathered at a time, until none is left.
func (d *Daemon) storeUnkept() {
	u := &d.unkept
	u.mu.Lock()
	defer u.mu.Unlock()
	for len(u.entries) > 0 {
		batch := slices.Clone(u.entries)
		u.mu.Unlock()
		_, _ = d.cache.Put(batch...) // status tells of a cache that cannot be written
		u.mu.Lock()
		u.entries = slices.Delete(u.entries, 0, len(batch))
	}
}
