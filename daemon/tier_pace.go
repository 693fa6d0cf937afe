package daemon

import (
	"context"
	"errors"
	"time"

	"seekd/cache"
	"seekd/search"
)

// recheckAfter is how long a call may have queued without asking again whether
// the team is held off.
const recheckAfter = 50 * time.Millisecond

// gateName names, in the tier, the engine's URL and key. Its bookings are the
// team's pace, and a value there is a hold-off.
func (t *target) gateName() string {
	place := t.URL
	if onThisMachine(t.URL) {
		place = "id:" + t.CacheID
	}
	return "gate:" + cache.Namespace(t.Descriptor.ID, place, t.Key.Reveal())
}

// enter is [gate.enter] after the team's gate. The daemon's own still has its say,
// and is all there is when the tier is out of use.
func (s *share) enter(ctx context.Context) (*pass, error) {
	t, began := s.req.target, time.Now()
	held, rate, err := t.gate.outlook(t.pace)
	if err != nil {
		return nil, err
	}
	wait, err := s.book(rate)
	if err != nil {
		return nil, err
	}
	booked := time.Since(began)
	select {
	case <-time.After(wait):
	case <-held: // which the gate is about to report
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	pass, err := t.gate.enter(ctx, t.pace)
	if err == nil && s.budget > 0 && time.Since(began)-booked > recheckAfter {
		s.budget = s.link.settings.Timeout
		if _, err := s.book(0); err != nil {
			pass.abandon()
			return nil, err
		}
	}
	return pass, err
}

// book returns the wait for our turn at the given rate, or says why there is none.
// At a rate of 0 it only looks for a hold-off.
func (s *share) book(rate float64) (time.Duration, error) {
	type booking struct{ wait, shut time.Duration }
	var size int
	var span time.Duration
	if rate > 0 {
		size, span = shape(rate)
	}
	b, ok := ask(s.link, &s.budget, func(ctx context.Context, t Tier) (b booking, err error) {
		b.wait, b.shut, err = t.Book(ctx, s.req.target.gateName(), size, span, maxQueueWait)
		return b, err
	})
	switch g := s.req.target.gate; {
	case !ok:
		return 0, nil
	case b.shut > 0:
		defer s.d.gates.save()
		return 0, g.adopt(b.shut)
	case b.wait > maxQueueWait:
		return 0, g.tooBusy(b.wait - maxQueueWait)
	}
	return b.wait, nil
}

// publishHoldOff tells the team of a hold-off, if the call reached the engine.
func (s *share) publishHoldOff(err error) {
	if e, ok := errors.AsType[*search.Error](err); err == nil || ok && e.Status != 0 {
		s.put(s.req.target.gateName(), "held", s.req.target.gate.state(pace{}).holdLeft)
	}
}

// outlook returns the gate's rate, and a channel that is closed if a hold-off
// begins. The error is that of a hold-off in effect.
func (g *gate) outlook(p pace) (held <-chan struct{}, rate float64, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holdLeft() > 0 {
		return nil, 0, g.heldOff()
	}
	return g.held, g.rate(p), nil
}

// adopt takes on another daemon's hold-off, and returns its error.
func (g *gate) adopt(left time.Duration) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.holdOff(g.wall().Add(left))
	return g.heldOff()
}
