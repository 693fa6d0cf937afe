package cache

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"
)

// A stamp is a time on the cache's clock, in nanoseconds.
type stamp int64

// A clock is the wall clock plus all that it was ever seen to lose, so that
// setting it back makes no entry younger. The monotonic clock would not do: it
// stops while a laptop sleeps, and starts anew at boot.
type clock struct {
	wall func() time.Time

	mu   sync.Mutex   // for changes
	seen atomic.Int64 // the wall clock, to within clockSlack of its last reading
	lost atomic.Int64
}

const clockSlack = int64(time.Second)

// now returns the present on both clocks.
func (c *clock) now() (time.Time, stamp) {
	wall := c.wall()
	if gap := wall.UnixNano() - c.seen.Load(); gap > clockSlack || gap < -clockSlack {
		c.mu.Lock()
		defer c.mu.Unlock()
		wall = c.wall()
		if back := c.seen.Load() - wall.UnixNano(); back > clockSlack {
			c.lost.Add(back)
		}
		c.seen.Store(wall.UnixNano())
	}
	return wall, stamp(wall.UnixNano() + c.lost.Load())
}

// at returns the stamp of a past time on the wall clock, for an entry to be stored.
func (c *clock) at(t time.Time) stamp {
	wall, now := c.now()
	// Without the slack, or the next entry could seem older once the clock is set back.
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen.Store(max(c.seen.Load(), wall.UnixNano()))
	return max(now-stamp(max(wall.Round(0).Sub(t), 0)), 0)
}

func (c *clock) encode() []byte {
	wall, now := c.now()
	return binary.AppendVarint(binary.AppendVarint(nil, wall.UnixNano()), int64(now))
}

// resume takes up from what encode gave, in this process or an earlier one.
func (c *clock) resume(saved []byte) {
	d := decoder{rest: saved}
	wall, last := d.number(), d.number()
	c.now() // from here on, it is seen to be set back
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lost.Store(max(c.lost.Load(), last-min(wall, c.wall().UnixNano())))
}
