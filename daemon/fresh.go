package daemon

import (
	"time"

	"seekd/cache"
	"seekd/search"
)

// thinTTL is for an answer with under half the rows asked for, which may come
// from an engine whose sources are blocked.
const thinTTL = 10 * time.Minute

// fresh reports whether e is young enough to answer req. It is decided on
// reading, so a change of cache.ttl applies to what is stored already.
func (req *request) fresh(e cache.Entry) bool {
	return e.Age < freshFor(e, min(req.ttl, req.maxAge)) && !e.Ahead
}

// freshFor returns how long e is fresh, which is at most ttl.
func freshFor(e cache.Entry, ttl time.Duration) time.Duration {
	if 2*e.Count < e.Limit {
		ttl = min(ttl, thinTTL)
	}
	return min(ttl, periodTTL(e.TBS))
}

// periodTTL keeps a search for recent pages from getting old ones.
func periodTTL(p search.Period) time.Duration {
	switch p {
	case search.PastHour:
		return 5 * time.Minute
	case search.PastDay:
		return time.Hour
	case search.PastWeek:
		return 6 * time.Hour
	default:
		return anyAge
	}
}
