package lookup

import (
	"sync/atomic"

	"seekd/search"
)

// A Quota bounds how many requests of one kind are under way. Unlike a semaphore, it never waits.
type Quota struct {
	Limit int
	What  string // completes the refusal "N ..."
	taken atomic.Int64
}

// Take counts one more, which Release must end, or refuses at once.
func (q *Quota) Take() error {
	if q.taken.Add(1) > int64(q.Limit) {
		q.Release()
		return search.Errorf(search.Overloaded, "%d %s; try again shortly", q.Limit, q.What)
	}
	return nil
}

// Release ends what Take counted.
func (q *Quota) Release() { q.taken.Add(-1) }

// InUse reports whether anything is under way.
func (q *Quota) InUse() bool { return q.taken.Load() > 0 }
