package manage

import (
	"iter"
	"log/slog"
	"time"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/daemon/lookup"
	"seekd/daemon/team"
	"seekd/search"
	"seekd/socket"
)

// A Manager does the work of seekd cache. It is safe for concurrent use.
type Manager struct {
	Cache *cache.Cache
	Team  *team.Team
	Log   *slog.Logger
	Now   func() time.Time
	// EraseLoggedQueries takes the queries out of the daemon's log files, and reports
	// whether no query was logged anywhere else.
	EraseLoggedQueries func() (whole bool, err error)
}

// Lines are JSON objects, each good until the next. An error ends them.
type Lines = iter.Seq2[[]byte, error]

// List gives a [socket.Entry] for each entry that matches f, newest first, up to
// limit if that is not 0.
func (m *Manager) List(c caller.Caller, f Filter, limit int, withRows bool) Lines {
	return lines(f.candidates(m.Cache, m.Cache.Newest()), f, limit, withRows, func(e cache.Entry) any {
		r := record(c, e)
		r.Query = search.Plain(r.Query)
		return socket.Entry{ID: shortID(e), Record: r, AgeSeconds: int64(e.Age / time.Second), State: state(c, e), Rows: e.Count}
	})
}

// Export gives a [socket.Record] for each entry that matches f, oldest first.
func (m *Manager) Export(c caller.Caller, f Filter) Lines {
	return lines(f.candidates(m.Cache, m.Cache.All()), f, 0, true, func(e cache.Entry) any { return exportable(record(c, e)) })
}

// lines encodes the fields of each entry that matches f, and after them its rows.
func lines(all iter.Seq2[cache.Entry, error], f Filter, limit int, withRows bool, fields func(cache.Entry) any) Lines {
	return func(yield func([]byte, error) bool) {
		var line []byte
		var count int
		for e, err := range all {
			if err != nil {
				yield(nil, err)
				return
			}
			if !f.Matches(e) {
				continue
			}
			line = socket.AppendJSON(line[:0], fields(e))
			if withRows {
				line = append(line[:len(line)-len("}")], `,"results":`...)
				line = append(append(line, e.Results...), '}') // they are JSON already
			}
			count++
			if !yield(line, nil) || count == limit {
				return
			}
		}
	}
}

// state says whether e would answer its search, with the caller's settings.
func state(c caller.Caller, e cache.Entry) socket.EntryState {
	switch engine, err := c.Engine(e.Engine); {
	case err != nil || !engine.Stored() || engine.Namespace != e.Namespace:
		return socket.Unused
	case lookup.Fresh(engine, e, c.Settings.Cache.TTL):
		return socket.Fresh
	default:
		return socket.Expired
	}
}
