package daemon

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"seekd/cache"
	"seekd/daemon/config"
	"seekd/search"
)

// maxViews bounds how many callers' environments are remembered.
const maxViews = 128

// views are the settings of all callers at one reading of the files.
type views struct {
	snapshot *config.Snapshot
	problem  error // with the files as they are now
	own      *view // for callers with no variables

	mu       sync.Mutex
	byHeader map[config.CallerEnv]*view
}

// A view is one caller's settings, with the engines that they describe.
type view struct {
	settings *config.Settings
	targets  map[string]*target
	warnings []string // for every search of the owner's
}

// A target is an engine as one caller has it set up.
type target struct {
	*config.Engine
	config    search.Config
	namespace string
	gate      *gate
	pace      pace
	meter     *meter

	engine      search.Engine // nil if unavailable
	unavailable error
	conflict    *search.Error // with a variable of the caller's
	inherited   []string      // variables of the daemon's starter that are in effect
}

// currentViews returns the views of the settings as they are now. When those
// have changed, it applies the ones that belong to the whole daemon.
func (d *Daemon) currentViews() *views {
	snapshot, problem := d.settings.Current()
	if v := d.views.Load(); v != nil && v.snapshot == snapshot && v.problem == problem { //nolint:errorlint // the same reading
		return v
	}
	d.viewsMu.Lock()
	defer d.viewsMu.Unlock()
	snapshot, problem = d.settings.Current()
	switch old := d.views.Load(); {
	case old == nil:
	case old.snapshot == snapshot && old.problem == problem: //nolint:errorlint // as above
		return old
	case problem != nil:
		d.log.Error("keeping the last good settings", "error", problem)
	default:
		d.log.Info("the settings have been read again")
	}
	for _, note := range snapshot.Notes {
		d.log.Warn(note)
	}
	d.options.LogLevel.Set(snapshot.LogLevel)
	d.cache.SetBounds(bounds(snapshot.Settings))
	d.cache.SetDir(snapshot.Cache.Dir)
	d.followTier(snapshot.Settings)
	v := &views{snapshot: snapshot, problem: problem, own: d.newView(snapshot.Settings, problem), byHeader: map[config.CallerEnv]*view{}}
	d.views.Store(v)
	return v
}

// view returns the view of the caller that sent the given variables header.
func (d *Daemon) view(header config.CallerEnv) (*view, error) {
	all := d.currentViews()
	if header.Variables+header.Values == "" {
		return all.own, nil
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if v, ok := all.byHeader[header]; ok {
		return v, nil
	}
	settings, err := all.snapshot.For(header)
	if err != nil {
		return nil, search.Classify(err, search.InvalidRequest)
	}
	if len(all.byHeader) >= maxViews {
		clear(all.byHeader)
	}
	all.byHeader[header] = d.newView(settings, all.problem)
	return all.byHeader[header], nil
}

func (d *Daemon) newView(s *config.Settings, problem error) *view {
	v := &view{settings: s, targets: map[string]*target{}}
	if problem != nil {
		v.warnings = []string{"the last good settings are in use, because " + s.Secrets.Scrub(problem.Error())}
	}
	for _, e := range s.Engines {
		id := e.Descriptor.ID
		t := &target{Engine: e, config: s.Config(e), inherited: s.Inheritance(e), meter: d.ledger.meters[id]}
		if v.targets[id] = t; e.Descriptor.Pick != nil {
			continue
		}
		t.namespace, t.gate = namespace(e), d.gates.of(e)
		t.pace = pace{rate: e.Rate, concurrency: e.Concurrency, adaptive: s.Value(id+".rate").Origin == config.Default}
		t.engine, t.unavailable = e.Descriptor.Open(t.config)
		if err := s.Conflict(e); err != nil {
			t.conflict = search.Classify(err, search.SettingsConflict)
		}
	}
	return v
}

// namespace digests what decides e's results beside the query. Its key and
// password do not.
func namespace(e *config.Engine) string {
	place := "id:" + e.CacheID
	if u, err := url.Parse(e.URL); err == nil && e.CacheID == "" {
		u.User = nil
		place = u.String()
	}
	// Options at their defaults are left out, so that a new one empties no cache.
	changed := map[string]string{}
	for _, option := range e.Descriptor.Options {
		if value := e.Options[option.Name]; option.ChangesResults && value != option.Default {
			changed[option.Name] = value
		}
	}
	parts := []string{place}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		parts = append(parts, name, changed[name])
	}
	return cache.Namespace(parts...)
}

func (v *view) target(id string) (*target, error) {
	if t, ok := v.targets[strings.ToLower(strings.TrimSpace(id))]; ok {
		return t, nil
	}
	_, err := v.settings.Engine(id)
	return nil, err
}

// targetFor returns the engine that answers q when id is asked for.
func (v *view) targetFor(id string, q search.Query) (*target, error) {
	t, err := v.target(id)
	if err != nil || t.Descriptor.Pick == nil {
		return t, err
	}
	return v.target(t.Descriptor.Pick(t.config, q))
}

// stored reports whether the engine's answers are kept on disk.
func (t *target) stored() bool { return t.Store && !t.Descriptor.Local }
