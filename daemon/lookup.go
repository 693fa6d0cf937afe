package daemon

import (
	"context"
	"net/http/httptrace"
	"time"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

// An answer is an entry, and how a search came by it.
type answer struct {
	cache.Entry
	status socket.CacheStatus
	notes  []string // warnings that are not the entry's own
}

// fromCache answers req from this machine's cache, if it can. The answer's results
// are put in buf.
func (d *Daemon) fromCache(req *request, buf []byte) (answer, bool) {
	entry, found := d.reusable(req, buf)
	switch {
	case found && req.fresh(entry):
		return answer{Entry: entry, status: socket.Hit}, true
	case found && req.mode == socket.Only:
		return answer{Entry: entry, status: socket.Stale}, true
	}
	if entry, found = d.reworded(req); found {
		return answer{Entry: entry, status: socket.Similar}, true
	}
	return answer{}, false
}

// fromAfar answers a miss, from the shared tier or the engine.
func (d *Daemon) fromAfar(ctx context.Context, req request) (answer, error) {
	if req.mode == socket.Only {
		return d.fromTier(req, search.Errorf(search.NotCached, "the cache has no answer to this search"))
	}
	if text := req.query.Text; req.target.config.Secrets.Redact(text) != text {
		req.mode = socket.Bypass // it holds one of our keys, which no cache may
	}
	a, err := d.fly(ctx, &req)
	if err == nil || ctx.Err() != nil {
		return a, err
	}
	old, found := d.stored(&req, nil)
	if found && req.allowStale {
		return answer{Entry: old, status: socket.Stale, notes: []string{wireError(err).Error()}}, nil
	}
	failure := wireError(err)
	failure.StaleAvailable = found
	return answer{}, failure
}

// fly joins or starts the call to the engine for req.
func (d *Daemon) fly(ctx context.Context, req *request) (answer, error) {
	if req.target.unavailable != nil {
		return d.fromTier(*req, req.target.unavailable)
	}
	if err := d.misses.take(); err != nil {
		return answer{}, err
	}
	defer d.misses.release()
	return d.flights.do(ctx, d.shared(req, plan{
		key:  flightKey{id: req.key.ID(), gate: req.target.gate},
		solo: req.mode == socket.Bypass,
		landed: func() (answer, bool) {
			entry, found := d.reusable(req, nil)
			return answer{Entry: entry, status: socket.Hit}, found && req.fresh(entry)
		},
		wait: func(ctx context.Context) (*pass, error) {
			return req.target.meter.gated(req.target.gate.enter(ctx, req.target.pace))
		},
		send: func(ctx context.Context, p *pass) (answer, error) { return d.fetch(ctx, req, p) },
	}))
}

// fetch makes the one call to the engine, and stores its answer before anyone has it.
func (d *Daemon) fetch(ctx context.Context, req *request, p *pass) (answer, error) {
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { p.sent() }})
	began := time.Now()
	found, err := req.target.engine.Search(ctx, req.query)
	took := time.Since(began)
	req.target.meter.called(took, err)
	if p.done(found, err, took) {
		d.gates.save()
	}
	if err != nil {
		// Not its text, in which the engine may have repeated the query.
		failure := search.Classify(err, search.Internal)
		d.log.Warn("search failed", "engine", req.key.Engine, "code", failure.Kind, "status", failure.Status, "took", took)
		return answer{}, err
	}
	d.log.Info("searched", "engine", req.key.Engine, "rows", len(found.Results), "took", took.Round(time.Microsecond))

	a := answer{status: socket.Miss}
	if a.Entry, err = cache.NewEntry(req.key, found, d.now()); err != nil {
		return answer{}, err
	}
	if a.Took = took; req.mode == socket.Bypass {
		a.status = socket.Bypassed
	} else if req.target.stored() && a.Count > 0 {
		if _, err := d.cache.Put(a.Entry); err != nil {
			a.notes = []string{"this answer was not cached: " + search.Plain(err.Error())}
		}
	}
	return a, nil
}

// stored returns the entry for req, of any age, if req may read the cache.
func (d *Daemon) stored(req *request, buf []byte) (cache.Entry, bool) {
	if req.mode == socket.Bypass || !req.target.stored() {
		return cache.Entry{}, false
	}
	return d.cache.Get(req.key, buf)
}

// reusable is stored, without what req itself rules out.
func (d *Daemon) reusable(req *request, buf []byte) (cache.Entry, bool) {
	if req.mode == socket.Refresh {
		return cache.Entry{}, false
	}
	entry, found := d.stored(req, buf)
	return entry, found && entry.Age < req.maxAge
}
