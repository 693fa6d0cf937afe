package daemon

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"seekd/search"
	"seekd/socket"
)

// A lookup is one search, and in the end its answer or its error.
type lookup struct {
	req    request
	answer answer
	err    error
}

func (d *Daemon) serveSearch(c *Call) error {
	body, err := c.readJSON()
	if err != nil {
		return err
	}
	var l lookup
	if done := d.begin(c, &l, body); !done {
		if c.hurried {
			return nil
		}
		l.answer, l.err = d.fromAfar(c.Request.Context(), l.req)
	}
	if d.record(c, &l); l.err != nil {
		return l.failure()
	}
	return c.succeed(appendReply(c.out, &l.req, &l.answer))
}

// serveBatch answers what it can from the cache as it goes, and the misses all
// at once.
func (d *Daemon) serveBatch(c *Call) error {
	bodies, err := c.readBatch()
	if err != nil {
		return err
	}
	type miss struct {
		*lookup
		at int // where in out its outcome belongs
	}
	var misses []miss
	lookups := make([]lookup, len(bodies))
	out := c.out
	out = append(out, `{"responses":[`...)
	for i, body := range bodies {
		if i > 0 {
			out = append(out, ',')
		}
		switch l := &lookups[i]; {
		case d.begin(c, l, body):
			out = l.appendOutcome(out, c)
			l.answer.Results = nil // out has them now
		case c.hurried:
			return nil
		default:
			misses = append(misses, miss{l, len(out)})
		}
	}
	if err := c.client.hold(c.body.Len() + len(out)); err != nil {
		return err
	}
	var fetching sync.WaitGroup
	for _, m := range misses {
		fetching.Go(func() { m.answer, m.err = d.fromAfar(c.Request.Context(), m.req) })
	}
	fetching.Wait()
	for _, m := range slices.Backward(misses) {
		out = slices.Insert(out, m.at, m.appendOutcome(nil, c)...)
	}
	for i := range lookups {
		d.record(c, &lookups[i])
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

func (l *lookup) appendOutcome(b []byte, c *Call) []byte {
	if l.err != nil {
		return appendJSON(b, c.describe(l.failure()))
	}
	return appendReply(b, &l.req, &l.answer)
}

// begin does all of a search that needs no waiting, and changes nothing but l. The
// answer's results are good until the call's next search begins.
func (d *Daemon) begin(c *Call, l *lookup, body gjson.Result) (done bool) {
	if l.err = l.req.parse(c, body); l.err != nil {
		return true
	}
	if conflict := l.req.target.conflict; conflict != nil {
		l.err = conflict
		return true
	}
	l.answer, done = d.fromCache(&l.req, c.entry)
	return done
}

// record logs and counts a search that has ended.
func (d *Daemon) record(c *Call, l *lookup) {
	if d.log.Enabled(context.Background(), slog.LevelDebug) {
		d.loggedQueries.Store(true)
		d.log.Debug("search", "engine", l.req.key.Engine, "query", c.view.settings.Secrets.Scrub(l.req.query.Text),
			"cache", l.answer.status, "error", l.err)
	}
	if l.req.target != nil {
		l.req.target.meter.searched(&l.answer, l.err)
	}
}

// failure returns l.err as the caller is told it.
func (l *lookup) failure() error {
	if l.req.target == nil || errors.Is(l.err, context.Canceled) {
		return l.err
	}
	failure := *wireError(l.err)
	failure.Engine = l.req.key.Engine
	failure.Message += l.req.target.hint(failure.Code)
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
