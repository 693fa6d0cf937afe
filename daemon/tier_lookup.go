package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"seekd/socket"
)

const (
	// A lease is renewed while its holder lives, so its term is only how long the
	// others wait for one that has died.
	leaseTerm    = 5 * time.Second
	leaseRenewal = time.Second
	// The pause between looks at another's lease doubles from the first to the last.
	firstLeasePause = 5 * time.Millisecond
	lastLeasePause  = 100 * time.Millisecond
)

// A share is one miss's dealings with the tier. Wherever the tier fails it, the
// miss goes on as if there were none.
type share struct {
	d      *Daemon
	link   *link
	req    *request
	budget time.Duration // what is left of valkey.timeout

	name   string // of the entry; empty if the answer must stay on this machine
	holder string // our name on its lease
	known  string // its value, if we have seen one that is no use
	leased bool   // we have the lease, or may have
}

// shared returns p with the tier between it and the engine, if there is one.
func (d *Daemon) shared(req *request, p plan) plan {
	s := d.newShare(req)
	if s == nil {
		return p
	}
	p.via = s.answer
	p.wait = func(ctx context.Context) (*pass, error) { return req.target.meter.gated(s.enter(ctx)) }
	if s.name != "" && s.budget > 0 {
		// An answer from the tier suits only those who accept one as old.
		if p.key.maxAge = min(req.ttl, req.maxAge); req.mode == socket.Refresh {
			p.key.maxAge = 0
		}
	}
	return p
}

func (d *Daemon) newShare(req *request) *share {
	l := d.link.Load()
	if l == nil || !req.target.commonToTeam() {
		return nil
	}
	s := &share{d: d, link: l, req: req}
	if trouble := l.trouble(); trouble == nil || errors.Is(trouble, errConnecting) {
		s.budget = l.settings.Timeout
	}
	if req.target.sharesAnswers() && req.mode != socket.Bypass {
		s.name, s.holder = entryPrefix+req.key.ID().String(), rand.Text()
	}
	return s
}

// fromTier answers a search that cannot go to the engine, or else gives the reason.
func (d *Daemon) fromTier(req request, reason error) (answer, error) {
	if s := d.newShare(&req); s != nil && s.name != "" {
		if a, ok := s.accept(s.get(s.name), false); ok {
			return a, nil
		}
	}
	return answer{}, reason
}

// answer takes the answer from the tier, or else makes the call and leaves it there.
func (s *share) answer(ctx context.Context, call func() (answer, error)) (answer, error) {
	a, done, err := s.await(ctx)
	release := s.keepLease()
	if done {
		release()
		return a, err
	}
	a, err = call()
	s.publish(a, err, release)
	return a, err
}

// await returns the tier's answer, or that of a daemon that is making the same
// call. If done is false, the call is ours to make.
func (s *share) await(ctx context.Context) (a answer, done bool, err error) {
	var awaited string // the holder for whom we wait
	pause, giveUp := firstLeasePause, time.Now().Add(maxQueueWait+s.req.target.Descriptor.Timeout)
	for s.name != "" && s.budget > 0 && time.Now().Before(giveUp) {
		found, ok := ask(s.link, &s.budget, s.claim())
		if s.leased = !ok || found.heldBy == s.holder; !ok {
			break
		}
		if found.value != "" {
			if a, ok := s.accept(found.value, awaited != ""); ok {
				return a, true, nil
			}
			s.known = found.value
			continue
		}
		if awaited != "" && found.heldBy != awaited {
			if a, done, err := s.verdictOf(awaited); done {
				return a, true, err
			}
		}
		if s.leased {
			break
		}
		if err := sleep(ctx, pause); err != nil {
			return answer{}, true, err
		}
		// That wait was for the engine, not for the tier.
		awaited, pause, s.budget = found.heldBy, min(2*pause, lastLeasePause), s.link.settings.Timeout
	}
	return answer{}, false, nil
}

type claimed struct{ value, heldBy string }

func (s *share) claim() func(context.Context, Tier) (claimed, error) {
	known := s.known
	return func(ctx context.Context, t Tier) (c claimed, err error) {
		c.value, c.heldBy, err = t.Claim(ctx, s.name, known, s.holder, leaseTerm)
		return c, err
	}
}

// accept makes an answer of a value from the tier, if it is sound and fresh. One
// that was awaited is as new as our own call's would be.
func (s *share) accept(value string, awaited bool) (answer, bool) {
	entry, ok := s.req.readEntry(value, s.d.now())
	if !ok || !awaited && (s.req.mode == socket.Refresh || !s.req.fresh(entry)) {
		return answer{}, false
	}
	s.link.hits.Add(1)
	s.d.keep(entry)
	if awaited {
		return answer{Entry: entry, status: socket.Shared}, true
	}
	return answer{Entry: entry, status: socket.Hit}, true
}

// keepLease renews our lease, if we have one, until release is called.
func (s *share) keepLease() (release func()) {
	if !s.leased {
		return func() {}
	}
	ctx, release := context.WithCancel(context.Background())
	s.d.flights.running.Go(func() {
		for sleep(ctx, leaseRenewal) == nil {
			s.link.tell(func(ctx context.Context, t Tier) error {
				_, err := s.claim()(ctx, t)
				return err
			})
		}
		s.link.tell(func(ctx context.Context, t Tier) error { return t.Release(ctx, s.name, s.holder) })
	})
	return release
}

// publish tells the team how a call ended, and then calls release. It waits for
// that as far as the budget goes, so that whoever hears of the answer finds it there.
func (s *share) publish(a answer, err error, release func()) {
	told := make(chan struct{})
	s.d.flights.running.Go(func() {
		defer close(told)
		defer release()
		s.publishHoldOff(err)
		switch {
		case s.name == "":
		case err == nil && a.Count > 0:
			s.put(s.name, encodeEntry(a.Entry), freshFor(a.Entry, s.d.currentViews().own.settings.Cache.TTL))
		case s.leased:
			s.publishVerdict(a, err)
		}
	})
	if s.link.trouble() == nil {
		select {
		case <-told:
		case <-time.After(s.budget):
		}
	}
}

// get returns the value of name, or "" if there is none or no telling.
func (s *share) get(name string) string {
	value, _ := ask(s.link, &s.budget, func(ctx context.Context, t Tier) (string, error) { return t.Get(ctx, name) })
	return value
}

func (s *share) put(name, value string, life time.Duration) {
	if life > 0 {
		s.link.tell(func(ctx context.Context, t Tier) error { return t.Put(ctx, name, value, life) })
	}
}
