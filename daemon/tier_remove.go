package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

// tierCountTimeout bounds the count of what stays in the tier, which may be far
// larger than the cache. Removal takes as long as it takes.
const tierCountTimeout = 2 * time.Second

// streamRemoval is streamJob for work that removes the entries that pass f. It
// removes them from the tier too if the call says shared=true, and otherwise says
// what stays there.
func (d *Daemon) streamRemoval(c *Call, f filter, work job) error {
	l, shared := d.link.Load(), c.Request.URL.Query().Get("shared")
	remove := shared == "true"
	switch {
	case !remove && shared != "" && shared != "false":
		return search.Errorf(search.InvalidRequest, "shared must be true or false, not %s", search.Quote(shared))
	case l == nil && remove:
		return search.Errorf(search.InvalidRequest, "there is no shared tier, since valkey.url is not set; nothing was removed")
	case l == nil:
		return c.streamJob(work)
	}
	return c.streamJob(func(report func(socket.Progress)) (socket.Cleanup, error) {
		// The tier goes first, or a search could bring back what has been removed here.
		found, tierErr := d.sweepTier(c.Request.Context(), l, f, remove)
		done, err := work(report)
		var trouble string
		if tierErr != nil {
			trouble = c.view.settings.Secrets.Scrub(tierErr.Error())
		}
		const way = "a search will bring them back; --shared removes them for the whole team"
		switch {
		case remove && tierErr != nil:
			done.Remains = append(done.Remains, "entries may remain in the shared tier: "+trouble)
		case remove:
			done.SharedRemoved = &found
		case tierErr != nil:
			done.Warnings = append(done.Warnings,
				fmt.Sprintf("entries may remain in the shared tier (%d found, then: %s), and %s", found, trouble, way))
		default:
			if done.SharedRemaining = &found; found > 0 {
				done.Warnings = append(done.Warnings, fmt.Sprintf("the shared tier still has such entries (%d), and %s", found, way))
			}
		}
		return done, err
	})
}

// sweepTier counts the tier's entries that pass f, and may remove them.
func (d *Daemon) sweepTier(ctx context.Context, l *link, f filter, remove bool) (found int, err error) {
	select {
	case <-l.tried: // this command may have started the daemon
	case <-ctx.Done():
	}
	state := l.state.Load()
	if state.trouble != nil {
		return 0, state.trouble
	}
	if !remove {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(tierCountTimeout, l.settings.Timeout))
		defer cancel()
	}
	err = state.tier.Remove(ctx, entryPrefix, func(value string) bool {
		shared, _ := decodeEntry(value) // what cannot be read passes only a filter that asks nothing of it
		entry, _ := cache.NewEntry(shared.Key, search.Answer{Results: shared.Rows}, shared.FetchedAt)
		if entry.Age = max(d.now().Sub(entry.FetchedAt), 0); !f.passes(entry) {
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
