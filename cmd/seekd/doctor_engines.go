package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

// checkEngines probes the chosen engine, and each other that has a setting of its
// own. An engine that would work with no key is not contacted unasked.
func (d *doctor) checkEngines(ctx context.Context, id string) {
	if d.settings == nil || d.remote() {
		d.checkEngineThroughDaemon(id)
		return
	}
	chosen := d.chosenEngine(id)
	var due []*config.Engine
	for _, e := range d.settings.Engines {
		hasSetting := slices.ContainsFunc(d.settings.Values, func(v config.Value) bool {
			return v.Setting.Engine == e.Descriptor.ID && v.Origin != config.Default
		})
		if e == chosen || hasSetting && e.Descriptor.Pick == nil {
			due = append(due, e)
		}
	}
	verified, errs := make([]string, len(due)), make([]error, len(due))
	var probes sync.WaitGroup
	for i, e := range due {
		probes.Go(func() { verified[i], errs[i] = probeEngine(ctx, d.settings.Settings, e.Descriptor.ID) })
	}
	probes.Wait()

	for i, e := range due {
		id := e.Descriptor.ID
		known := d.daemonsView(id)
		switch _, unusable := e.Descriptor.New(d.settings.Config(e)); {
		case e.KeyWithheld:
			d.add(id, warned, "its saved key is for another URL, and is not sent to "+d.settings.Config(e).ShownURL(),
				d.command("seekd auth set "+id))
		case unusable != nil && e != chosen:
			d.add(id, skipped, unusable.Error(), "")
			continue
		}
		switch {
		case errs[i] != nil:
			d.addEngineFailure(id, e.Descriptor, errs[i])
		case known != nil && !known.Available:
			v := warned
			if e == chosen && known.RetryAfterSeconds == 0 {
				v = failed
			}
			d.add(id, v, verified[i]+"; but the daemon says: "+known.Reason, "do as it says, or search again if the cause has passed")
		default:
			d.add(id, passed, verified[i]+" ("+d.settings.Config(e).ShownURL()+")", "")
		}
	}
}

// chosenEngine returns the engine that answers a search for id, or for none.
func (d *doctor) chosenEngine(id string) *config.Engine {
	e, _ := answeringEngine(d.settings.Settings, cmp.Or(id, d.settings.DefaultEngine)) // both have been checked
	return e
}

func (d *doctor) addEngineFailure(check string, engine search.Descriptor, err error) {
	failure := search.Classify(err, search.EngineError)
	v, fix := failed, "check that the URL is that of "+engine.Name+": "+d.command("seekd config set "+engine.ID+".url URL")
	switch failure.Kind {
	case search.EngineAuth:
		if engine.KeyVar != "" {
			fix = "save a key that it accepts: " + d.command("seekd auth set "+engine.ID)
		}
	case search.EngineUnreachable, search.Timeout:
		fix = "check that it runs and that the network or proxy leads there, or name another server: " +
			d.command("seekd config set "+engine.ID+".url URL")
	case search.RateLimited:
		v, fix = warned, "wait; if it recurs, lower the pace: "+d.command("seekd config set "+engine.ID+".rate N")
	case search.QuotaExhausted:
		fix = "add credit, or choose another engine: " + d.command("seekd config set engine NAME")
	case search.EngineUnavailable, search.EngineDegraded:
		fix = "set it up as that says, or choose another engine: " + d.command("seekd config set engine NAME")
	}
	d.add(check, v, failure.Message, fix)
}

// checkEngineThroughDaemon serves a user who cannot read the daemon's settings.
func (d *doctor) checkEngineThroughDaemon(id string) {
	if d.status == nil {
		d.add("engines", skipped, "neither the settings nor the daemon say which there are", "")
		return
	}
	id = cmp.Or(id, d.status.Engine)
	switch known := d.daemonsView(id); {
	case d.remote():
		d.add("engines", skipped, "they are the remote daemon's to check; --live makes a search", "")
	case known == nil:
		d.add(id, failed, fmt.Sprintf("the daemon, of version %s, has no such engine", d.status.Version), d.upgradeAdvice())
	case known.Available:
		d.add(id, skipped, "not probed, since its settings could not be read; the daemon says: "+known.Reason, "")
	default:
		d.add(id, failed, known.Reason, "find the cause with: "+d.command("seekd doctor"))
	}
}

// daemonsView returns what the daemon knows of an engine, or nil.
func (d *doctor) daemonsView(id string) *socket.EngineStatus {
	if d.status == nil {
		return nil
	}
	if i := slices.IndexFunc(d.status.Engines, func(e socket.EngineStatus) bool { return e.ID == id }); i >= 0 {
		return &d.status.Engines[i]
	}
	return nil
}
