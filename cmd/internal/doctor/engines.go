package doctor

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
func (d *doctor) checkEngines(ctx context.Context) {
	if d.settings == nil || d.remote() {
		d.checkEngineThroughDaemon()
		return
	}
	if d.settings.Offline {
		d.add("engines", Skipped, "offline is set, so searches are answered only from the cache", "")
		return
	}
	chosen := d.chosenEngine()
	if !d.settings.Allows(chosen) {
		d.add(chosen.Descriptor.ID, Failed, "the setting engines rules it out",
			"add it to that list, or choose another: "+d.command("seekd config set engine NAME"))
	}
	var toProbe []*config.Engine
	for _, e := range d.settings.Engines {
		hasSetting := slices.ContainsFunc(d.settings.Values, func(v config.Value) bool {
			return v.Setting.Engine == e.Descriptor.ID && v.Origin != config.Default
		})
		if d.settings.Allows(e) && (e == chosen || hasSetting && e.Descriptor.Pick == nil) {
			toProbe = append(toProbe, e)
		}
	}
	verified, errs := make([]string, len(toProbe)), make([]error, len(toProbe))
	var probes sync.WaitGroup
	for i, e := range toProbe {
		probes.Go(func() { verified[i], errs[i] = Probe(ctx, d.settings.Settings, e.Descriptor.ID) })
	}
	probes.Wait()

	for i, e := range toProbe {
		id := e.Descriptor.ID
		reported := d.engineStatus(id)
		switch _, setupErr := e.Descriptor.New(d.settings.Config(e)); {
		case e.KeyWithheld:
			d.add(id, Warned, "its saved key is for another URL, and is not sent to "+d.settings.Config(e).ShownURL(),
				d.command("seekd auth set "+id))
		case setupErr != nil && e != chosen:
			d.add(id, Skipped, setupErr.Error(), "")
			continue
		}
		switch {
		case errs[i] != nil:
			d.addEngineFailure(id, e.Descriptor, errs[i])
		case reported != nil && reported.Failure == search.QuotaExhausted:
			d.addEngineFailure(id, e.Descriptor, search.Errorf(search.QuotaExhausted, "%s", reported.Reason))
		case reported != nil && !reported.Available && reported.Failure != search.BudgetExhausted:
			status := Warned
			if e == chosen && reported.RetryAfterSeconds == 0 {
				status = Failed
			}
			d.add(id, status, verified[i]+"; but the daemon says: "+reported.Reason, "do as it says, or search again if the cause has passed")
		default:
			d.add(id, Passed, verified[i]+" ("+d.settings.Config(e).ShownURL()+")", "")
		}
	}
}

// chosenEngine returns the engine that would answer for the one in the options, or for the default.
func (d *doctor) chosenEngine() *config.Engine {
	e, _ := answeringEngine(d.settings.Settings, cmp.Or(d.Engine, d.settings.DefaultEngine)) // both IDs are known to be valid
	return e
}

func (d *doctor) addEngineFailure(check string, engine search.Descriptor, err error) {
	failure := search.Classify(err, search.EngineError)
	status, fix := Failed, "check that the URL is that of "+engine.Name+": "+d.command("seekd config set "+engine.ID+".url URL")
	switch failure.Kind {
	case search.EngineAuth:
		if engine.KeyVar != "" {
			fix = "save a key that it accepts: " + d.command("seekd auth set "+engine.ID)
		}
	case search.EngineUnreachable, search.Timeout:
		fix = "check that it runs and that the network or proxy leads there, or name another server: " +
			d.command("seekd config set "+engine.ID+".url URL")
	case search.RateLimited:
		status, fix = Warned, "wait; if it recurs, lower the pace: "+d.command("seekd config set "+engine.ID+".rate N")
	case search.QuotaExhausted:
		fix = "add credit, or choose another engine: " + d.command("seekd config set engine NAME")
	case search.EngineUnavailable, search.EngineDegraded:
		fix = "set it up as that says, or choose another engine: " + d.command("seekd config set engine NAME")
	}
	d.add(check, status, failure.Message, fix)
}

// checkEngineThroughDaemon serves a user who cannot read the daemon's settings.
func (d *doctor) checkEngineThroughDaemon() {
	if d.status == nil {
		d.add("engines", Skipped, "neither the settings nor the daemon say which there are", "")
		return
	}
	id := cmp.Or(d.Engine, d.status.Engine)
	switch reported := d.engineStatus(id); {
	case d.remote():
		d.add("engines", Skipped, "they are the remote daemon's to check; --live makes a search", "")
	case reported == nil:
		d.add(id, Failed, fmt.Sprintf("the daemon, of version %s, has no such engine", d.status.Version), d.upgradeAdvice())
	case reported.Available:
		d.add(id, Skipped, "not probed, since its settings could not be read; the daemon says: "+reported.Reason, "")
	default:
		d.add(id, Failed, reported.Reason, "find the cause with: "+d.command("seekd doctor"))
	}
}

// engineStatus returns what the daemon reports about an engine, or nil.
func (d *doctor) engineStatus(id string) *socket.EngineStatus {
	if d.status == nil {
		return nil
	}
	if i := slices.IndexFunc(d.status.Engines, func(e socket.EngineStatus) bool { return e.ID == id }); i >= 0 {
		return &d.status.Engines[i]
	}
	return nil
}
