package manage

import (
	"context"
	"fmt"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/search"
	"seekd/socket"
)

// A Job is long work on the cache. report must not block.
type Job func(ctx context.Context, report func(socket.Progress)) (socket.Cleanup, error)

// Remove returns the job that erases the entries that match f, and with shared
// those in the team's tier too.
func (m *Manager) Remove(c caller.Caller, f Filter, shared bool) (Job, error) {
	if f.IsZero() {
		return nil, search.Errorf(search.InvalidRequest, "say which entries to remove; clear removes them all")
	}
	return m.withTier(c, f, shared, m.measured("removed entries", func(ctx context.Context, report func(socket.Progress)) (socket.Cleanup, error) {
		return m.remove(ctx, f, report)
	}))
}

func (m *Manager) remove(ctx context.Context, f Filter, report func(socket.Progress)) (done socket.Cleanup, err error) {
	progress := socket.Progress{Step: "removing", Total: int64(m.Cache.Summary().Entries)}
	done.Removed, err = m.Cache.Remove(ctx, func(e cache.Entry) bool {
		progress.Done++
		report(progress)
		return f.Matches(e)
	})
	if err != nil && done.Removed == 0 {
		return done, fmt.Errorf("nothing was removed: %w; seekd cache clear needs no free space", err)
	}
	// Even if nothing matched: an entry that was evicted or replaced has left its text.
	// And even if the caller has left, who would not know that any was left.
	if _, err := m.compact(context.WithoutCancel(ctx), report); err != nil {
		done.Remains = append(done.Remains, fmt.Sprintf("removed text may remain in the file: %v; "+
			"seekd cache compact tries again, and seekd cache clear needs no free space", err))
	}
	if err != nil {
		return done, fmt.Errorf("only some entries were removed (%d), and their text may remain in the file: %w", done.Removed, err)
	}
	m.eraseTraces(&done)
	return done, nil
}

// Clear is [Manager.Remove] for every entry.
func (m *Manager) Clear(c caller.Caller, shared bool) (Job, error) {
	return m.withTier(c, Filter{}, shared, m.measured("cleared the cache", func(context.Context, func(socket.Progress)) (socket.Cleanup, error) {
		done := socket.Cleanup{Removed: m.Cache.Summary().Entries}
		if err := m.Cache.Clear(); err != nil {
			return socket.Cleanup{}, fmt.Errorf("the cache was not cleared, and its text remains: %w", err)
		}
		m.eraseTraces(&done)
		return done, nil
	}))
}

// Compact returns the job that rewrites the file without its free space.
func (m *Manager) Compact() Job { return m.measured("compacted the cache", m.compact) }

func (m *Manager) compact(ctx context.Context, report func(socket.Progress)) (socket.Cleanup, error) {
	return socket.Cleanup{}, m.Cache.Compact(ctx, func(done, total int64) { report(socket.Progress{Step: "compacting", Done: done, Total: total}) })
}

// measured adds the file's sizes to the outcome of job, and logs it.
func (m *Manager) measured(event string, job Job) Job {
	return func(ctx context.Context, report func(socket.Progress)) (socket.Cleanup, error) {
		before := m.Cache.Summary().FileSize
		done, err := job(ctx, report)
		done.BytesBefore, done.BytesAfter = before, m.Cache.Summary().FileSize
		if err == nil {
			m.Log.Info(event, "removed", done.Removed, "bytes", done.BytesAfter)
		}
		return done, err
	}
}

// withTier extends a job that removes the entries that match f. It removes them from
// the team's tier too if shared is set, and otherwise says what stays there.
func (m *Manager) withTier(c caller.Caller, f Filter, shared bool, job Job) (Job, error) {
	if !m.Team.Enabled() {
		if shared {
			return nil, search.Errorf(search.InvalidRequest, "there is no shared tier, since valkey.url is not set; nothing was removed")
		}
		return job, nil
	}
	return func(ctx context.Context, report func(socket.Progress)) (socket.Cleanup, error) {
		// The tier goes first, or a search could bring back what has been removed here.
		found, tierErr := m.Team.Sweep(ctx, f.Matches, shared)
		done, err := job(ctx, report)
		const advice = "a search will bring them back; --shared removes them for the whole team"
		switch scrub := c.Settings.Secrets.Scrub; {
		case shared && tierErr != nil:
			done.Remains = append(done.Remains, "entries may remain in the shared tier: "+scrub(tierErr.Error()))
		case shared:
			done.SharedRemoved = &found
		case tierErr != nil:
			done.Warnings = append(done.Warnings,
				fmt.Sprintf("entries may remain in the shared tier (%d found, then: %s), and %s", found, scrub(tierErr.Error()), advice))
		default:
			done.SharedRemaining = &found
			if found > 0 {
				done.Warnings = append(done.Warnings, fmt.Sprintf("the shared tier still has such entries (%d), and %s", found, advice))
			}
		}
		return done, err
	}, nil
}

// eraseTraces gets rid of the text that is kept outside the database, and says
// in done where it could not.
func (m *Manager) eraseTraces(done *socket.Cleanup) {
	if err := m.Cache.DropSetAside(); err != nil {
		done.Remains = append(done.Remains, "removed text may remain in a damaged cache that was set aside: "+err.Error())
	}
	whole, err := m.EraseLoggedQueries()
	if err != nil {
		done.Remains = append(done.Remains, "removed queries may remain in the log: "+err.Error())
	}
	if !whole {
		done.Warnings = append(done.Warnings,
			"log.level has been debug, so queries went to the daemon's standard error or the journal, which seekd cannot erase")
	}
}
