package daemon

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"seekd/cache"
	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

func (d *Daemon) serveHealth(c *Call) error {
	o := d.options
	return c.Reply(socket.Health{Status: "ok", Version: o.Version, Built: o.Built, PID: os.Getpid(), Mode: o.Mode})
}

func (d *Daemon) serveStatus(c *Call) error {
	settings, summary := c.view.settings, d.cache.Summary()
	status := socket.Status{
		Engine: settings.DefaultEngine, Version: d.options.Version, PID: os.Getpid(), Mode: d.options.Mode,
		Socket: d.socketPath, Config: d.options.Settings.Paths.Config,
		Cache: d.cacheSummary(c, summary),
	}
	for _, e := range settings.Engines {
		engine, err := d.engineStatus(c, e.Descriptor)
		if err != nil {
			return err
		}
		if status.Engines = append(status.Engines, engine); engine.ID == status.Engine {
			status.Available, status.Reason = engine.Available, engine.Reason
		}
	}

	all := d.currentViews()
	status.Config = all.snapshot.Paths.Config
	notes := slices.Concat(c.view.warnings, settings.Notes)
	if settings.Socket != "" && settings.Socket != d.socketPath {
		notes = append(notes, "the setting socket is now "+settings.Socket+"; restart the daemon to move there")
	}
	tier, tierNotes := d.tierStatus(c.view)
	status.Tier, notes = tier, append(notes, tierNotes...)
	var tcpErr error
	if status.TCP, tcpErr = d.followTCP(); tcpErr != nil {
		notes = append(notes, "nothing is served over TCP: "+tcpErr.Error())
	}
	if summary.Trouble != nil {
		notes = append(notes, "answers are not being cached: "+summary.Trouble.Error())
	}
	if summary.SetAside != "" {
		notes = append(notes, fmt.Sprintf("a damaged cache was set aside %s as %s, and a new one begun; you may delete it",
			d.ago(summary.SetAsideAt), summary.SetAside))
	}
	for _, note := range notes {
		status.Notes = append(status.Notes, settings.Secrets.Scrub(note))
	}
	return c.Reply(status)
}

func (d *Daemon) cacheSummary(c *Call, s cache.Summary) socket.CacheSummary {
	summary := socket.CacheSummary{Path: d.cache.Path(), Entries: s.Entries, Bytes: s.Used, MaxBytes: c.view.settings.Cache.MaxSize}
	if s.Trouble != nil {
		summary.Trouble = s.Trouble.Error()
	}
	return summary
}

func (d *Daemon) engineStatus(c *Call, engine search.Descriptor) (socket.EngineStatus, error) {
	t, err := c.view.targetFor(engine.ID, search.Query{})
	if err != nil {
		return socket.EngineStatus{}, err
	}
	gate := t.gate.state(t.pace)
	s := socket.EngineStatus{
		ID: engine.ID, Name: engine.Name, URL: t.config.ShownURL(), Configured: t.unavailable == nil, Stored: t.stored(),
		RetryAfterSeconds: seconds(gate.holdLeft), Rate: gate.rate, Concurrency: t.Concurrency,
	}
	s.Available, s.Reason = d.outlook(c, t, gate)
	if engine.Pick != nil {
		s.Reason = "with no session it is " + t.Descriptor.ID + ": " + s.Reason
	}
	if s.Configured && !s.Stored {
		s.Reason += "; its answers are never kept on disk"
	}
	if t.Descriptor.Local && c.Caller.Circle != Owner {
		s.Configured, s.Available, s.Reason = false, false, "it is for the daemon's owner only"
	}
	s.Reason = c.view.settings.Secrets.Scrub(s.Reason)
	return s, nil
}

// outlook says whether a search on t can be expected to work, and why. It goes
// by what has been seen, and spends none of the engine's allowance.
func (d *Daemon) outlook(c *Call, t *target, gate gateState) (available bool, reason string) {
	switch {
	case t.conflict != nil:
		return false, t.conflict.Message
	case t.unavailable != nil:
		return false, t.unavailable.Error() + t.hint(search.EngineUnavailable)
	case gate.holdLeft > 0:
		return false, fmt.Sprintf("it has asked for a pause, with %d s left; cached searches still work", seconds(gate.holdLeft))
	}
	local, listening := listensLocally(c.Request.Context(), t.URL)
	last, failure := d.ago(gate.last.at), gate.last.err
	switch {
	case local && !listening && !t.Descriptor.Local: // a local-files engine may have another port
		return false, fmt.Sprintf("nothing is listening at %s; start the server, or run seekd config set %s.url URL",
			t.config.ShownURL(), t.Descriptor.ID)
	case gate.last.at.IsZero(), listening && failure != nil && failure.Kind == search.EngineUnreachable && failure.Status == 0:
		return true, "no search has reached it yet, at " + t.config.ShownURL()
	case failure == nil:
		return true, "it answered " + last
	case c.Caller.Circle != Owner: // the message may repeat another user's query
		return false, fmt.Sprintf("its last search failed %s (%s)", last, failure.Kind)
	default:
		return false, fmt.Sprintf("its last search failed %s: %s", last, failure.Message)
	}
}

// listensLocally reports whether an engine is on loopback, and if so whether its
// port is open, which costs nothing to find out.
func listensLocally(ctx context.Context, engineURL string) (local, listening bool) {
	u, err := url.Parse(engineURL)
	if err != nil {
		return false, false
	}
	if !config.IsLoopback(u.Hostname()) {
		return false, false
	}
	conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), u.Scheme)))
	if err == nil {
		conn.Close()
	}
	return true, err == nil
}

func (d *Daemon) ago(t time.Time) string {
	if d.now().Sub(t) < time.Second {
		return "just now"
	}
	return humanize.RelTime(t, d.now(), "ago", "from now")
}
