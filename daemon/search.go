package daemon

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"seekd/search"
	"seekd/socket"
)

func (d *Daemon) serveSearch(c *Call) error {
	body, err := c.readJSON()
	if err != nil {
		return err
	}
	var req request
	a, done, err := d.begin(c, &req, body)
	if !done {
		a, err = d.fromEngine(c.Request.Context(), req)
	}
	if err = d.finish(c, &req, a, err); err != nil {
		return err
	}
	return c.succeed(appendReply(c.out, &req, a))
}

// serveBatch answers what it can from the cache as it goes, and the misses all
// at once.
func (d *Daemon) serveBatch(c *Call) error {
	bodies, err := c.readBatch()
	if err != nil {
		return err
	}
	type miss struct {
		req     request
		at      int // where in out its outcome belongs
		outcome []byte
	}
	var misses []*miss
	out := c.out
	out = append(out, `{"responses":[`...)
	for i, body := range bodies {
		if i > 0 {
			out = append(out, ',')
		}
		var req request
		if a, done, err := d.begin(c, &req, body); done {
			out = d.appendOutcome(out, c, &req, a, err)
			continue
		}
		misses = append(misses, &miss{req: req, at: len(out)})
	}
	if err := c.client.hold(c.body.Len() + len(out)); err != nil {
		return err
	}
	var fetching sync.WaitGroup
	for _, m := range misses {
		fetching.Go(func() {
			a, err := d.fromEngine(c.Request.Context(), m.req)
			m.outcome = d.appendOutcome(nil, c, &m.req, a, err)
		})
	}
	fetching.Wait()
	for _, m := range slices.Backward(misses) {
		out = slices.Insert(out, m.at, m.outcome...)
	}
	return c.succeed(append(out, "]}"...))
}

func (c *Call) readBatch() ([]gjson.Result, error) {
	body, err := c.readJSON()
	if err != nil {
		return nil, err
	}
	list := body.Get("requests")
	if !body.IsObject() || !list.IsArray() {
		return nil, search.Errorf(search.InvalidRequest, `a batch must be {"requests": [...]}, a list of searches`)
	}
	bodies := make([]gjson.Result, 0, 8)
	list.ForEach(func(_, body gjson.Result) bool {
		bodies = append(bodies, body)
		return len(bodies) <= socket.MaxBatchSize
	})
	if len(bodies) > socket.MaxBatchSize {
		return nil, search.Errorf(search.InvalidRequest, "a batch may have at most %d searches", socket.MaxBatchSize)
	}
	return bodies, nil
}

func (d *Daemon) appendOutcome(b []byte, c *Call, req *request, a answer, err error) []byte {
	if err = d.finish(c, req, a, err); err != nil {
		return appendJSON(b, c.describe(err))
	}
	return appendReply(b, req, a)
}

// begin does all of a search that needs no waiting. If that is not done, the
// engine must be asked. The answer is good until the call's next search begins.
func (d *Daemon) begin(c *Call, req *request, body gjson.Result) (a answer, done bool, err error) {
	if err := req.parse(c, body); err != nil {
		return answer{}, true, err
	}
	if req.target.conflict != nil {
		failure := wireError(req.target.conflict)
		failure.Replaceable = c.Caller.Circle == Owner && d.replaceable(req.key.Engine)
		return answer{}, true, failure
	}
	return d.fromCache(req, c.entry)
}

// replaceable reports whether a caller with other settings for an engine may
// replace this daemon: it is self-started, and the engine serves nobody.
func (d *Daemon) replaceable(engine string) bool {
	called, inUse := d.gates.use(engine)
	untried := !called && len(d.currentViews().own.targets[engine].inherited) > 0
	return d.options.Mode == socket.SelfStarted && !inUse && !untried
}

// finish is where every search ends. It returns the error to reply with, if any.
func (d *Daemon) finish(c *Call, req *request, a answer, err error) error {
	if d.log.Enabled(context.Background(), slog.LevelDebug) {
		d.loggedQueries.Store(true)
		d.log.Debug("search", "engine", req.key.Engine, "query", c.view.settings.Secrets.Scrub(req.query.Text),
			"cache", a.status, "error", err)
	}
	if req.target == nil {
		return err
	}
	if req.target.meter.searched(&a, err); err == nil {
		return nil
	}
	failure := *wireError(err)
	failure.Engine = req.key.Engine
	failure.Message += req.target.hint(failure.Code)
	return &failure
}

// hint explains a failure that settings out of the caller's sight may have caused.
func (t *target) hint(kind search.Kind) string {
	switch {
	case t.KeyWithheld && (kind == search.EngineAuth || kind == search.EngineUnavailable):
		return " (the key that seekd has is for another URL, so it was not sent)"
	case len(t.inherited) > 0 && (kind == search.EngineAuth || kind == search.EngineUnreachable):
		return " (the daemon has " + strings.Join(t.inherited, " and ") + " from the command that started it; seekd stop ends that)"
	}
	return ""
}
