package team

import (
	"context"
	"errors"
	"time"

	"seekd/cache"
	"seekd/search"
)

// countTimeout bounds the count of what stays in the tier, which may be far
// larger than the cache. Removal takes as long as it takes.
const countTimeout = 2 * time.Second

// Enabled reports whether the settings name a tier.
func (t *Team) Enabled() bool { return t.link.Load() != nil }

// Sweep counts the tier's entries that match, and removes them if asked to.
func (t *Team) Sweep(ctx context.Context, match func(cache.Entry) bool, remove bool) (found int, err error) {
	l := t.link.Load()
	if l == nil {
		return 0, nil
	}
	select {
	case <-l.tried: // this command may have started the daemon
	case <-ctx.Done():
	}
	state := l.state.Load()
	if state.err != nil {
		return 0, state.err
	}
	if !remove {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(countTimeout, l.settings.Timeout))
		defer cancel()
	}
	err = state.tier.Remove(ctx, entryPrefix, func(value string) bool {
		shared, _ := decodeEntry(value) // what cannot be read matches only a filter that asks nothing of it
		entry, _ := cache.NewEntry(shared.Key, search.Answer{Results: shared.Rows}, shared.FetchedAt)
		entry.Age = max(t.Now().Sub(entry.FetchedAt), 0)
		if !match(entry) {
			return false
		}
		found++
		return remove
	})
	if err != nil && ctx.Err() != nil {
		err = errors.New("there was no time to look through the rest")
	}
	return found, err
}
