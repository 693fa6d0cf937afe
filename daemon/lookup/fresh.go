package lookup

import (
	"time"

	"seekd/cache"
	"seekd/search"
)

// thinTTL is for an answer with under half the rows asked for, which may come
// from an engine whose sources are blocked.
const thinTTL = 10 * time.Minute

// Accepts reports whether e is young enough to be a hit for s. That is decided on
// reading, so a change of cache.ttl applies to what is stored already.
func (s *Search) Accepts(e cache.Entry) bool { return Fresh(e, s.maxHitAge()) }

// Fresh reports whether e is fresh, if no entry is for longer than ttl.
func Fresh(e cache.Entry, ttl time.Duration) bool { return e.Age < Lifetime(e, ttl) && !e.Ahead }

// Lifetime returns how long e is fresh, which is at most ttl.
func Lifetime(e cache.Entry, ttl time.Duration) time.Duration {
	if 2*e.Count < e.Limit {
		ttl = min(ttl, thinTTL)
	}
	// A search for recent pages must not get old ones.
	switch e.TBS {
	case search.PastHour:
		return min(ttl, 5*time.Minute)
	case search.PastDay:
		return min(ttl, time.Hour)
	case search.PastWeek:
		return min(ttl, 6*time.Hour)
	default:
		return ttl
	}
}
