package daemon

import (
	"context"
	"sync"
	"time"

	"seekd/search"
)

const (
	maxQueueWait = 10 * time.Second
	maxHoldOff   = 15 * time.Minute
	// maxCalls bounds the calls to one engine, queued or under way. It is for each
	// engine, so that one that is stuck takes nothing from the others.
	maxCalls = 512
)

// A pace is how hard an engine may be driven. Zero is no bound.
type pace struct {
	rate        float64
	concurrency int
	adaptive    bool // the engine's own word on its rate overrides rate
}

// A gate stands before one engine at one URL with one key, which is what an
// engine's limits apply to. It lets calls through in order, at the engine's pace,
// and none while the engine has said to hold off.
type gate struct {
	engine, name string
	wall         func() time.Time
	turn         chan struct{} // held by the first in the queue

	mu             sync.Mutex
	window         window
	queued, active int
	changed        chan struct{} // closed and replaced when the first in the queue should look again
	held           chan struct{} // likewise, when a hold-off begins
	holdUntil      time.Time     // on the wall clock, which counts sleep and restarts
	statedRate     float64
	latency        time.Duration // a moving average
	last           contact
}

// A contact is the outcome of a call to an engine.
type contact struct {
	at  time.Time
	err *search.Error
}

func newGate(engine, name string, wall func() time.Time) *gate {
	return &gate{
		engine: engine, name: name, wall: wall,
		turn: make(chan struct{}, 1), changed: make(chan struct{}), held: make(chan struct{}),
	}
}

// enter waits until a call may be sent. It refuses at once if that would take
// too long.
func (g *gate) enter(ctx context.Context, p pace) (*pass, error) {
	held, err := g.join(p)
	if err != nil {
		return nil, err
	}
	// The wait was an estimate. This is the promise, with a little to spare.
	overdue := time.NewTimer(maxQueueWait + time.Second)
	defer overdue.Stop()
	var (
		turn    = g.turn
		changed <-chan struct{}
		due     <-chan time.Time
	)
	for {
		select {
		case turn <- struct{}{}:
			turn = nil
			defer func() { <-g.turn }()
		case <-changed:
		case <-due:
		case <-held:
			return nil, g.quit(nil)
		case <-overdue.C:
			return nil, g.quit(g.tooBusy(0))
		case <-ctx.Done():
			return nil, g.quit(ctx.Err())
		}
		var admitted bool
		if admitted, changed, due = g.try(p); admitted {
			return &pass{gate: g}, nil
		}
	}
}

// join takes a place in the queue. The channel is closed if a hold-off begins.
func (g *gate) join(p pace) (<-chan struct{}, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holdLeft() > 0 {
		return nil, g.heldOff()
	}
	wait := g.window.wait(time.Now(), g.rate(p), g.queued)
	if p.concurrency > 0 {
		wait = max(wait, time.Duration((g.active+g.queued)/p.concurrency)*g.latency)
	}
	if wait > maxQueueWait {
		return nil, g.tooBusy(wait - maxQueueWait)
	}
	if g.active+g.queued >= maxCalls {
		return nil, search.Errorf(search.Overloaded, "%d searches are already waiting for %s; try again shortly", maxCalls, g.name)
	}
	g.queued++
	return g.held, nil
}

// try lets the first in the queue through, or says when to try again.
func (g *gate) try(p pace) (admitted bool, changed <-chan struct{}, due <-chan time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if wait := g.window.wait(time.Now(), g.rate(p), 0); wait > 0 {
		return false, g.changed, time.After(wait)
	}
	if p.concurrency > 0 && g.active >= p.concurrency || g.holdLeft() > 0 {
		return false, g.changed, nil
	}
	g.queued--
	g.active++
	g.window.unsent++
	return true, nil, nil
}

// quit gives up a place in the queue, for the given reason or else a hold-off.
func (g *gate) quit(reason error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.queued--; reason == nil {
		return g.heldOff()
	}
	return reason
}

func (g *gate) rate(p pace) float64 {
	if p.adaptive && g.statedRate > 0 {
		return g.statedRate
	}
	return p.rate
}

// holdLeft returns what is left of a hold-off. The caller holds g.mu.
func (g *gate) holdLeft() time.Duration {
	now := g.wall().Round(0)
	if latest := now.Add(maxHoldOff); g.holdUntil.After(latest) {
		g.holdUntil = latest // the engine asked for more, or the clock was set back
	}
	return max(g.holdUntil.Sub(now), 0)
}

// holdOff refuses calls until the given time, those in the queue too. It reports
// whether that is news. The caller holds g.mu.
func (g *gate) holdOff(until time.Time) bool {
	if until = until.Round(0); !until.After(g.holdUntil) || !until.After(g.wall()) {
		return false
	}
	g.holdUntil = until
	g.holdLeft()
	signal(&g.held)
	return true
}

func (g *gate) heldOff() error {
	return &search.Error{
		Kind: search.RateLimited, RetryAfter: g.holdLeft(),
		Message: g.name + " has asked for a pause, so this search was not sent; cached searches still work",
	}
}

func (g *gate) tooBusy(retryAfter time.Duration) error {
	return &search.Error{
		Kind: search.RateLimited, RetryAfter: max(retryAfter, time.Second),
		Message: "this search would wait over 10 s for its turn at " + g.name + ", so it was not sent; " +
			g.engine + ".rate and " + g.engine + ".concurrency set the pace",
	}
}

// signal wakes all who wait on *c.
func signal(c *chan struct{}) {
	close(*c)
	*c = make(chan struct{})
}

// A pass is the right to make one call. It must be ended by done or abandon.
type pass struct {
	gate    *gate
	counted bool // guarded by gate.mu
}

// sent notes that the request has left.
func (p *pass) sent() {
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if !p.counted {
		p.counted = true
		g.window.unsent--
		g.window.starts = append(g.window.starts, time.Now())
		signal(&g.changed)
	}
}

// abandon ends a call that was never made.
func (p *pass) abandon() {
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.window.unsent--
	g.active--
	signal(&g.changed)
}

// done ends a call, and learns from its outcome. It reports whether a hold-off began.
func (p *pass) done(a search.Answer, err error, took time.Duration) (heldOff bool) {
	p.sent()
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.active--
	signal(&g.changed)
	if g.latency == 0 {
		g.latency = took
	}
	g.latency += (took - g.latency) / 4
	if a.Rate > 0 {
		g.statedRate = a.Rate
	}
	outcome, pause := contact{at: g.wall()}, a.Pause
	if err != nil {
		outcome.err = search.Classify(err, search.Internal)
		if isRateLimit(err) {
			pause = outcome.err.RetryAfter
		}
	}
	if err == nil || outcome.err.Kind != search.InvalidRequest { // that says nothing of the engine
		g.last = outcome
	}
	return pause > 0 && g.holdOff(g.wall().Add(pause))
}
