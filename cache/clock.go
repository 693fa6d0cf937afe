package cache

import (
	"sync"
	"time"
)

const (
	// maxStep is the most that a steady clock moves between two observations.
	maxStep = time.Minute
	// steadyAfter is how long a clock must have run without a jump to be trusted.
	steadyAfter = 15 * time.Minute
)

// A clock is the wall clock, and a record of how long it has run without a jump.
// A start and a sleep both count as jumps.
type clock struct {
	now func() time.Time

	mu          sync.Mutex
	since, last time.Time
}

func (c *clock) observe() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now().Round(0) // the monotonic reading would hide jumps
	if now.Sub(c.last).Abs() > maxStep {
		c.since = now
	}
	c.last = now
}

// trusted returns the time of the last observation, if the clock was steady then.
func (c *clock) trusted() (now time.Time, steady bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last, c.last.Sub(c.since) >= steadyAfter
}

func (c *clock) isSteady() bool {
	last, steady := c.trusted()
	return steady && c.now().Sub(last).Abs() <= maxStep
}

// SteadyTime returns the time of the last [Cache.Maintain], and whether the clock
// had by then run long enough without a jump for anything to be deleted by it.
func (c *Cache) SteadyTime() (now time.Time, steady bool) { return c.clock.trusted() }
