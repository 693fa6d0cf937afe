package daemon

import (
	"context"
	"sync"
	"time"

	"seekd/cache"
	"seekd/socket"
)

// flights are the calls to engines that are queued or under way. They are not a
// singleflight.Group, which cannot drop a call that everyone has left.
type flights struct {
	mu      sync.Mutex
	byKey   map[flightKey]*flight
	all     map[*flight]struct{}
	running sync.WaitGroup
}

// A flightKey has the gate too, so that one caller's bad key fails no other.
type flightKey struct {
	id   cache.ID
	gate *gate
	// maxAge is set where the answer may come from the shared tier, and so be old.
	maxAge time.Duration
}

// A plan is how to answer one miss.
type plan struct {
	key  flightKey
	solo bool // it neither joins a flight nor can be joined
	// landed looks for the answer of a flight that ended since the miss.
	landed func() (answer, bool)
	// wait returns when the call may be sent. Until then it can be dropped.
	wait func(context.Context) (*pass, error)
	send func(context.Context, *pass) (answer, error)
	// via, if set, stands before wait and send. It runs them by call, or answers in their place.
	via func(ctx context.Context, call func() (answer, error)) (answer, error)
}

type flight struct {
	key     flightKey
	cancel  context.CancelFunc
	waiters int  // guarded by flights.mu
	sent    bool // likewise

	done   chan struct{} // closed once the rest is set
	answer answer
	err    error
}

// do returns the outcome of p, or of the same plan that is already in flight.
// If ctx ends first, only this caller gives up.
func (fs *flights) do(ctx context.Context, p plan) (answer, error) {
	fs.mu.Lock()
	f, joined := fs.byKey[p.key]
	if joined = joined && !p.solo; !joined {
		// A flight stores its answer before it leaves the map, so none is missed.
		if a, ok := p.landed(); ok {
			fs.mu.Unlock()
			return a, nil
		}
		f = fs.start(p)
	}
	f.waiters++
	fs.mu.Unlock()

	select {
	case <-ctx.Done():
		fs.leave(f)
		return answer{}, ctx.Err()
	case <-f.done:
	}
	a := f.answer
	if joined && a.status != socket.Hit {
		a.status = socket.Shared
	}
	return a, f.err
}

// start begins a flight. The caller holds fs.mu.
func (fs *flights) start(p plan) *flight {
	if fs.all == nil {
		fs.byKey, fs.all = map[flightKey]*flight{}, map[*flight]struct{}{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	f := &flight{key: p.key, cancel: cancel, done: make(chan struct{})}
	if fs.all[f] = struct{}{}; !p.solo {
		fs.byKey[p.key] = f
	}
	fs.running.Go(func() {
		defer close(f.done)
		defer fs.locked(func() { fs.drop(f) })
		if p.via == nil {
			f.answer, f.err = fs.call(ctx, f, p)
		} else {
			f.answer, f.err = p.via(ctx, func() (answer, error) { return fs.call(ctx, f, p) })
		}
	})
	return f
}

// call waits for f's turn and sends it, unless it has been dropped by then.
func (fs *flights) call(ctx context.Context, f *flight, p plan) (answer, error) {
	pass, err := p.wait(ctx)
	if err != nil {
		return answer{}, err
	}
	fs.locked(func() { f.sent, err = true, ctx.Err() })
	if err != nil {
		pass.abandon()
		return answer{}, err
	}
	return p.send(ctx, pass)
}

// leave drops f if nobody waits for it and it has not been sent. Once sent it
// has been paid for, so it finishes and is stored.
func (fs *flights) leave(f *flight) {
	fs.locked(func() {
		if f.waiters--; f.waiters == 0 && !f.sent {
			fs.drop(f)
		}
	})
}

// drop ends f. The caller holds fs.mu.
func (fs *flights) drop(f *flight) {
	f.cancel()
	if delete(fs.all, f); fs.byKey[f.key] == f {
		delete(fs.byKey, f.key)
	}
}

// land waits for every flight, and cuts short those left when ctx ends.
func (fs *flights) land(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		fs.locked(func() {
			for f := range fs.all {
				fs.drop(f)
			}
		})
	})()
	fs.running.Wait()
}

func (fs *flights) locked(change func()) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	change()
}
