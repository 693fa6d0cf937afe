package lookup

import (
	"math"
	"time"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/search"
	"seekd/socket"
)

// AnyAge is the MaxAge of a request that sets none.
const AnyAge = time.Duration(math.MaxInt64)

// Options are what every request has.
type Options struct {
	Caller     caller.Caller
	Mode       socket.CacheMode
	MaxAge     time.Duration
	AllowStale bool
	// Batch makes a miss wait its turn however long that takes, behind single requests.
	Batch bool
	// Warnings are about the request itself, and go with its answer.
	Warnings []string
}

// NewOptions returns the options of a request that says nothing.
func NewOptions(c caller.Caller) Options {
	o := Options{Caller: c, MaxAge: AnyAge, AllowStale: c.Settings.AllowStale}
	if c.Role == caller.Owner {
		o.Warnings = append(o.Warnings, c.Warnings...)
	}
	return o
}

// A Search is a request for search results. Make one with [NewSearch].
type Search struct {
	Options
	Query    search.Query
	EngineID string
	Similar  bool

	// [Searches.Cached] sets the rest.
	Engine *caller.Engine
	Key    cache.Key
}

// NewSearch returns a search with the caller's defaults, and no query yet.
func NewSearch(c caller.Caller) *Search {
	s := c.Settings
	return &Search{
		Options: NewOptions(c), Query: search.Query{Limit: s.Limit, Lang: s.Lang, TBS: s.TBS},
		EngineID: s.DefaultEngine, Similar: s.Similar && c.Role == caller.Owner,
	}
}

// resolve checks the search and the caller's right to it, and finds its engine and key.
func (s *Search) resolve() (err error) {
	if s.Query, err = s.Query.Normalize(); err != nil {
		return err
	}
	if s.Engine, err = s.Caller.EngineFor(s.EngineID, s.Query); err != nil {
		return err
	}
	s.Key = s.Engine.CacheKey(s.Query, s.Caller.UID)
	switch engine := s.Engine.Descriptor; {
	case engine.Local:
		err = s.Caller.Require(caller.Owner, "search local files")
	case s.Similar || s.Mode == socket.Only:
		err = s.Caller.Require(caller.Owner, `search the history (with "similar" or "cache": "only")`)
	case !engine.MayShare && s.Caller.Role == caller.Remote:
		s.Mode = socket.Bypass // there is no telling one such caller from another
	}
	if err != nil {
		return err
	}
	return s.Engine.Conflict
}

// Cacheable reports whether the search may use a cache at all.
func (s *Search) Cacheable() bool { return s.Mode != socket.Bypass && s.Engine.Stored() }

// An Answer is an entry, and how a search came by it.
type Answer struct {
	cache.Entry
	Status socket.CacheStatus
	Notes  []string // warnings that are not the entry's own
}
