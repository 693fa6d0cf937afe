package daemon

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"seekd/cache"
	"seekd/daemon/config"
	"seekd/socket"
)

// Options are what [New] needs. Only Settings is required.
type Options struct {
	Settings *config.Source

	Version string
	Built   time.Time
	Mode    socket.Mode // [socket.Foreground] if empty

	Log      *slog.Logger
	LogLevel *slog.LevelVar // follows the setting log.level
	// EraseLoggedQueries takes the queries out of the log files, and reports whether
	// those are all of the log.
	EraseLoggedQueries func(socketPath string) (whole bool, err error)
	// Routes are served beside the daemon's own.
	Routes []Route
	// OpenTier connects to the shared tier. If nil, valkey.url has no effect.
	OpenTier TierOpener
	// Now is the wall clock, for tests.
	Now func() time.Time
	// WatchCrashes is for a daemon that has the process to itself: see [cache.Options].
	WatchCrashes bool
}

// A Daemon answers searches. Make one with [New], and call [Daemon.Serve] once.
type Daemon struct {
	options  Options
	log      *slog.Logger
	now      func() time.Time
	settings *config.Watcher
	cache    *cache.Cache
	gates    *gates
	ledger   *ledger
	flights  flights
	tcp      tcpListener
	routes   map[string][]Route

	misses, ownerCalls quota

	link   atomic.Pointer[link] // to the shared tier; nil if there is none
	unkept unkept

	views   atomic.Pointer[views]
	viewsMu sync.Mutex // held to replace views

	// These are set by Serve.
	socketPath string
	stop       context.CancelCauseFunc

	begun, ended  atomic.Uint64 // requests
	loggedQueries atomic.Bool
}

// New reads the settings and opens the cache. Only bad settings are an error.
func New(o Options) (*Daemon, error) {
	o.Mode = cmp.Or(o.Mode, socket.Foreground)
	o.LogLevel = cmp.Or(o.LogLevel, new(slog.LevelVar))
	o.Settings.SelfStarted = o.Mode == socket.SelfStarted
	settings, err := config.Watch(o.Settings)
	if err != nil {
		return nil, err
	}
	d := &Daemon{options: o, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), now: o.Now, settings: settings}
	if d.now == nil {
		d.now = time.Now
	}
	snapshot, _ := settings.Current()
	d.cache = cache.Open(cache.Options{
		Dir: snapshot.Cache.Dir, Bounds: bounds(snapshot.Settings), Now: d.now, Log: d.log, WatchCrashes: o.WatchCrashes,
		Patience: 2 * choresEvery, // a daemon that has lost its socket notices, and leaves
	})
	// Fewer than the connections, so that a stuck engine leaves some for hits.
	d.misses = quota{limit: connectionLimit() * 3 / 4, what: "searches are already waiting for engines"}
	d.ownerCalls = quota{limit: maxOwnerCalls, what: "requests other than searches are already under way"}
	d.gates = newGates(d.cache, d.now)
	d.ledger = newLedger(d.cache, d.now, snapshot.Engines)
	d.routes = byPath(append(d.ownRoutes(), o.Routes...))
	d.currentViews()
	return d, nil
}

// Reload reads the settings again, whether or not their files have changed.
func (d *Daemon) Reload() {
	d.settings.Reload()
	d.currentViews()
}

func bounds(s *config.Settings) cache.Bounds {
	return cache.Bounds{MaxSize: s.Cache.MaxSize, Keep: s.Cache.Keep}
}
