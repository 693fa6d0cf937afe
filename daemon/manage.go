package daemon

import (
	"context"
	"fmt"
	"time"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

func (d *Daemon) serveList(c *Call) error {
	var req socket.ListRequest
	f, err := c.decodeFilter(&req, &req.Filter)
	if err != nil {
		return err
	}
	if req.Limit < 0 {
		return search.Errorf(search.InvalidRequest, "limit must be 0, for all entries, or more")
	}
	return c.streamEntries(f.candidates(d.cache, d.cache.Newest()), f, req.Limit, func(e cache.Entry) (any, bool) {
		record := c.record(e)
		record.Query = search.Plain(record.Query)
		return socket.Entry{
			ID: shortID(e), Record: record, AgeSeconds: int64(e.Age / time.Second), State: c.view.state(e), Rows: e.Count,
		}, req.Results
	})
}

// state says whether e would answer its search, with these settings.
func (v *view) state(e cache.Entry) socket.EntryState {
	plain := request{ttl: v.settings.Cache.TTL, maxAge: anyAge}
	switch t := v.targets[e.Engine]; {
	case t == nil || !t.stored() || t.namespace != e.Namespace:
		return socket.Unused
	case plain.fresh(e):
		return socket.Fresh
	default:
		return socket.Expired
	}
}

func (d *Daemon) serveRemove(c *Call) error {
	var req socket.Filter
	f, err := c.decodeFilter(&req, &req)
	if err != nil {
		return err
	}
	if f.IsZero() {
		return search.Errorf(search.InvalidRequest, "say which entries to remove; clear removes them all")
	}
	return d.streamRemoval(c, f, d.measured("removed entries", func(report func(socket.Progress)) (done socket.Cleanup, err error) {
		ctx := c.Request.Context()
		progress := socket.Progress{Step: "removing", Total: int64(d.cache.Summary().Entries)}
		done.Removed, err = d.cache.Remove(ctx, func(e cache.Entry) bool {
			progress.Done++
			report(progress)
			return f.passes(e)
		})
		if err != nil && done.Removed == 0 {
			return done, fmt.Errorf("nothing was removed: %w; seekd cache clear needs no free space", err)
		}
		// Even if nothing matched: an entry that was evicted or replaced has left its text.
		// And even if the caller has left, who would not know that any was left.
		if err := d.compact(context.WithoutCancel(ctx), report); err != nil {
			done.Remains = append(done.Remains, fmt.Sprintf("removed text may remain in the file: %v; "+
				"seekd cache compact tries again, and seekd cache clear needs no free space", err))
		}
		if err != nil {
			return done, fmt.Errorf("only some entries were removed (%d), and their text may remain in the file: %w", done.Removed, err)
		}
		d.eraseTraces(&done)
		return done, nil
	}))
}

func (d *Daemon) serveClear(c *Call) error {
	// A filter here would be a mistake that costs every entry.
	var none socket.Filter
	if _, err := c.decodeFilter(&struct{}{}, &none); err != nil {
		return search.Errorf(search.InvalidRequest, "clear takes no body; to choose entries, use /v1/cache/remove")
	}
	return d.streamRemoval(c, filter{}, d.measured("cleared the cache", func(func(socket.Progress)) (socket.Cleanup, error) {
		done := socket.Cleanup{Removed: d.cache.Summary().Entries}
		if err := d.cache.Clear(); err != nil {
			return socket.Cleanup{}, fmt.Errorf("the cache was not cleared, and its text remains: %w", err)
		}
		d.eraseTraces(&done)
		return done, nil
	}))
}

func (d *Daemon) serveCompact(c *Call) error {
	return c.streamJob(d.measured("compacted the cache", func(report func(socket.Progress)) (socket.Cleanup, error) {
		return socket.Cleanup{}, d.compact(c.Request.Context(), report)
	}))
}

func (d *Daemon) compact(ctx context.Context, report func(socket.Progress)) error {
	return d.cache.Compact(ctx, func(done, total int64) { report(socket.Progress{Step: "compacting", Done: done, Total: total}) })
}

// measured adds the file's sizes to the outcome of work, and logs it.
func (d *Daemon) measured(event string, work job) job {
	return func(report func(socket.Progress)) (socket.Cleanup, error) {
		before := d.cache.Summary().FileSize
		done, err := work(report)
		if done.BytesBefore, done.BytesAfter = before, d.cache.Summary().FileSize; err == nil {
			d.log.Info(event, "removed", done.Removed, "bytes", done.BytesAfter)
		}
		return done, err
	}
}

// eraseTraces gets rid of the text that is kept outside the database, and says
// in done where it could not.
func (d *Daemon) eraseTraces(done *socket.Cleanup) {
	if err := d.cache.DropSetAside(); err != nil {
		done.Remains = append(done.Remains, "removed text may remain in a damaged cache that was set aside: "+err.Error())
	}
	if d.options.EraseLoggedQueries == nil {
		return
	}
	whole, err := d.options.EraseLoggedQueries(d.socketPath)
	if err != nil {
		done.Remains = append(done.Remains, "removed queries may remain in the log: "+err.Error())
	}
	if !whole && d.loggedQueries.Load() {
		done.Warnings = append(done.Warnings,
			"log.level has been debug, so queries went to the daemon's standard error or the journal, which seekd cannot erase")
	}
}
