package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"seekd/daemon/config"
)

const (
	// tierWriteTimeout bounds work in the tier that no search waits for.
	tierWriteTimeout = time.Second
	// The pause before a tier is tried again doubles from the first to the last.
	firstRejoinPause = 200 * time.Millisecond
	lastRejoinPause  = 3 * time.Second
)

var errConnecting = errors.New("still connecting")

// A link is the daemon's hold on the tier. One failure puts the tier out of use, so
// that no other search pays for it, until a probe in the background succeeds.
type link struct {
	settings linkSettings
	close    context.CancelFunc
	tried    chan struct{} // closed once the first try to connect has ended
	broke    chan struct{}
	state    atomic.Pointer[linkState]
	hits     atomic.Int64
}

type linkSettings struct {
	config.Valkey
	caFile string
}

type linkState struct {
	tier    Tier // nil if there is no connection
	trouble error
}

// followTier makes the link match the settings. The caller holds d.viewsMu.
func (d *Daemon) followTier(s *config.Settings) {
	want, old := linkSettings{s.Valkey, s.Network.CAFile}, d.link.Load()
	if old != nil && old.settings == want || d.options.OpenTier == nil {
		return
	}
	if old != nil {
		old.close()
	}
	if want.URL == "" {
		d.link.Store(nil)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	l := &link{settings: want, close: cancel, tried: make(chan struct{}), broke: make(chan struct{}, 1)}
	l.state.Store(&linkState{trouble: errConnecting})
	d.link.Store(l)
	open, report := d.options.OpenTier, d.troubleLog("the shared tier")
	go l.watch(ctx, func() (Tier, error) {
		roots, err := s.Network.Roots()
		if err != nil {
			return nil, err
		}
		return open(want.URL, want.Password, roots)
	}, func(err error) {
		if err != nil {
			err = errors.New(s.Secrets.Scrub(err.Error()))
		}
		report(err)
	})
}

// leaveTier closes the link for good.
func (d *Daemon) leaveTier() {
	d.viewsMu.Lock()
	defer d.viewsMu.Unlock()
	d.options.OpenTier = nil
	if l := d.link.Load(); l != nil {
		l.close()
	}
}

// watch connects, and does so again after each failure, until ctx ends. It sends
// nothing while all is well.
func (l *link) watch(ctx context.Context, open func() (Tier, error), report func(error)) {
	tried := sync.OnceFunc(func() { close(l.tried) })
	for pause := firstRejoinPause; ctx.Err() == nil; pause = min(2*pause, lastRejoinPause) {
		state := l.rejoin(open)
		l.state.Store(state)
		if tried(); state.trouble == nil {
			report(nil)
			select {
			case <-l.broke:
			case <-ctx.Done():
			}
			pause = firstRejoinPause
		}
		report(l.trouble())
		_ = sleep(ctx, pause/2+mathrand.N(pause/2)) // a fleet must not come back all at once
	}
	if tier := l.state.Swap(&linkState{trouble: ctx.Err()}).tier; tier != nil {
		tier.Close()
	}
}

// rejoin tries the connection that there is, or else a new one. One that fails is
// dropped, since its address may lead elsewhere by now.
func (l *link) rejoin(open func() (Tier, error)) *linkState {
	tier := l.state.Load().tier
	var err error
	if tier == nil {
		if tier, err = open(); err != nil {
			return &linkState{trouble: err}
		}
	}
	// The first may have to dial. The second must be quick enough for the two
	// questions that a miss asks.
	probe := newProbe()
	for _, patience := range []time.Duration{l.writeTimeout(), l.settings.Timeout / 2} {
		if _, err = within(l, patience, tier, probe); err != nil {
			tier.Close()
			return &linkState{trouble: err}
		}
	}
	return &linkState{tier: tier}
}

// newProbe returns a call that fails where a search's would: on a server that is
// full, read-only or closed to scripts too.
func newProbe() func(context.Context, Tier) (string, error) {
	name := "probe:" + rand.Text()
	return func(ctx context.Context, t Tier) (string, error) {
		_, heldBy, err := t.Claim(ctx, name, "", name, time.Millisecond)
		return heldBy, err
	}
}

func (l *link) trouble() error { return l.state.Load().trouble }

func (l *link) writeTimeout() time.Duration { return max(tierWriteTimeout, l.settings.Timeout) }

// fail puts the tier out of use, unless that state is past already.
func (l *link) fail(state *linkState, err error) {
	if state.trouble == nil && l.state.CompareAndSwap(state, &linkState{state.tier, err}) {
		l.broke <- struct{}{}
	}
}

// ask returns the tier's answer to op, and takes the time that it waited from
// budget. It reports false if the tier is out of use, fails, or outlasts the budget.
func ask[T any](l *link, budget *time.Duration, op func(context.Context, Tier) (T, error)) (answer T, ok bool) {
	began := time.Now()
	defer func() { *budget -= time.Since(began) }()
	select {
	case <-l.tried: // the search that started the daemon should share too
	case <-time.After(*budget):
	}
	state, left := l.state.Load(), *budget-time.Since(began)
	if state.trouble != nil || left <= 0 {
		return answer, false
	}
	answer, err := within(l, left, state.tier, op)
	if err != nil {
		l.fail(state, err)
	}
	return answer, err == nil
}

// within waits for op only so long, whatever op makes of its context.
func within[T any](l *link, patience time.Duration, tier Tier, op func(context.Context, Tier) (T, error)) (none T, _ error) {
	var answer T
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), l.writeTimeout())
		defer cancel()
		var err error
		answer, err = op(ctx, tier)
		done <- err
	}()
	select {
	case err := <-done:
		return answer, err
	case <-time.After(patience):
		return none, fmt.Errorf("it is too slow for a valkey.timeout of %v", l.settings.Timeout)
	}
}

// tell makes a change in the tier. It tries even while that is out of use, if it
// can: others may be waiting on a lease.
func (l *link) tell(op func(context.Context, Tier) error) {
	state := l.state.Load()
	if state.tier == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), l.writeTimeout())
	defer cancel()
	if err := op(ctx, state.tier); err != nil {
		l.fail(state, err)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
