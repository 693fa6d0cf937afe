package daemon

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"seekd/search"
	"seekd/socket"
)

// A counter is one thing that is counted for each engine.
type counter int

// The counters. They are saved by position, so a new one goes last.
const (
	countHits counter = iota
	countSimilar
	countShared
	countStale
	countMisses
	countBypassed
	countFailed
	countCalls
	countUpstreamLimited
	countUpstreamErrors
	countLocalLimited
	countUpstreamMicros
	countSavedMicros

	counters = iota
)

// A meter is what one engine has done since the [ledger] last looked. Counting
// takes no lock and writes nothing to disk.
type meter [counters]atomic.Int64

// searched counts the end of a search.
func (m *meter) searched(a *answer, err error) {
	switch {
	case errors.Is(err, context.Canceled): // the caller left, and nothing failed
	case err != nil:
		m[countFailed].Add(1)
	case a.status == socket.Hit:
		m[countHits].Add(1)
		m[countSavedMicros].Add(a.Took.Microseconds())
	case a.status == socket.Similar:
		m[countSimilar].Add(1)
		m[countSavedMicros].Add(a.Took.Microseconds())
	case a.status == socket.Shared:
		m[countShared].Add(1)
	case a.status == socket.Stale:
		m[countStale].Add(1)
	case a.status == socket.Bypassed:
		m[countBypassed].Add(1)
	default:
		m[countMisses].Add(1)
	}
}

// called counts the end of a call to the engine.
func (m *meter) called(took time.Duration, err error) {
	m[countCalls].Add(1)
	m[countUpstreamMicros].Add(took.Microseconds())
	if isRateLimit(err) {
		m[countUpstreamLimited].Add(1)
	} else if err != nil {
		m[countUpstreamErrors].Add(1)
	}
}

// gated counts a call that the gate refused with a 429, and passes its verdict on.
func (m *meter) gated(p *pass, err error) (*pass, error) {
	if isRateLimit(err) {
		m[countLocalLimited].Add(1)
	}
	return p, err
}

func isRateLimit(err error) bool {
	e, ok := errors.AsType[*search.Error](err)
	return ok && (e.Kind == search.RateLimited || e.Status == http.StatusTooManyRequests)
}

// take returns the counts, and begins again from zero.
func (m *meter) take() (t tally) {
	for i := range m {
		t[i] = m[i].Swap(0)
	}
	return t
}

// A tally is a value for each counter.
type tally [counters]int64

func (t tally) plus(other tally) tally {
	for i, n := range other {
		t[i] += n
	}
	return t
}

func (t tally) counts() socket.Counts {
	return socket.Counts{
		Hits: t[countHits], Similar: t[countSimilar], Shared: t[countShared], Stale: t[countStale],
		Misses: t[countMisses], Bypassed: t[countBypassed], Failed: t[countFailed],
		UpstreamCalls: t[countCalls], UpstreamRateLimited: t[countUpstreamLimited], UpstreamErrors: t[countUpstreamErrors],
		LocalRateLimited: t[countLocalLimited], UpstreamSeconds: float64(t[countUpstreamMicros]) / 1e6,
		SavedCalls: t[countHits] + t[countSimilar] + t[countShared], SavedSeconds: float64(t[countSavedMicros]) / 1e6,
	}
}

func (d *Daemon) serveStats(c *Call) error {
	all := d.ledger.total()
	stats := socket.Stats{Since: all.Since, Engines: map[string]socket.Counts{}, Cache: d.cacheSummary(c, d.cache.Summary())}
	var total tally
	for id, t := range all.Engines {
		stats.Engines[id], total = t.counts(), total.plus(t)
	}
	stats.Total = total.counts()
	for ago, now := socket.StatsDays-1, d.now(); ago >= 0; ago-- {
		date := dateOf(now, ago)
		stats.Days = append(stats.Days, socket.Day{Date: date, Counts: all.Days[date].counts()})
	}
	return c.Reply(stats)
}

// dateOf returns the date so many days before t, in t's zone.
func dateOf(t time.Time, daysAgo int) string {
	year, month, day := t.Date()
	return time.Date(year, month, day-daysAgo, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}
