package config

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// The files are looked at for each search, since a notification may come after
	// the next search does. Only a flood is spared that, for a moment: its searches
	// are closer together than anyone could save a file between.
	floodGap   = 40 * time.Microsecond
	checkEvery = 5 * time.Millisecond
	// settleFor is how long changed files must rest before they are read. An editor
	// empties or moves a file as it saves, and an empty file means the defaults.
	settleFor = 20 * time.Millisecond
)

// A Watcher keeps the last good settings as their files are edited. It is safe
// for concurrent use.
type Watcher struct {
	source         *Source
	start          time.Time
	asked, checked atomic.Int64 // since start
	current        atomic.Pointer[reading]
	cacheKept      sync.Once
	mu             sync.Mutex // held to check and to read the files
}

type reading struct {
	snapshot *Snapshot
	problem  error
	marks    marks
	at       time.Time
}

// worthRetrying reports whether r failed for want of a descriptor, a while ago.
func (r *reading) worthRetrying() bool {
	return (errors.Is(r.problem, unix.EMFILE) || errors.Is(r.problem, unix.ENFILE)) && time.Since(r.at) > time.Second
}

// marks change whenever config.toml, secrets.env or the record does.
type marks [3]struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// Watch reads the settings, which must be good.
func Watch(source *Source) (*Watcher, error) {
	_, _ = source.Caller() // to record the bounds that it raises; any error comes again below
	w := &Watcher{source: source, start: time.Now()}
	w.current.Store(&reading{marks: w.marks()})
	w.read()
	return w, w.current.Load().problem
}

// Current returns the last good settings, and what is wrong with the files if
// they have been edited since. It reads them only when they have changed.
func (w *Watcher) Current() (*Snapshot, error) {
	now := time.Since(w.start)
	if now-time.Duration(w.asked.Swap(int64(now))) >= floodGap || now-time.Duration(w.checked.Load()) >= checkEvery {
		w.mu.Lock()
		if r := w.current.Load(); w.marks() != r.marks || r.worthRetrying() {
			w.read()
		}
		w.checked.Store(int64(now))
		w.mu.Unlock()
	}
	r := w.current.Load()
	return r.snapshot, r.problem
}

// Reload reads the files, and those that they name, whether changed or not.
func (w *Watcher) Reload() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.read()
}

func (w *Watcher) read() {
	last, marks := w.current.Load().marks, w.marks()
	for i := 0; i < 10 && (marks[0] != last[0] || marks[1] != last[1]); i++ { // the record is written in one step
		time.Sleep(settleFor)
		last, marks = marks, w.marks()
	}
	// A client may have found the folder that holds the user's settings or entries.
	moved := *w.source
	moved.Paths = moved.locate("")
	w.source = &moved
	snapshot, err := moved.Load()
	if err != nil {
		snapshot = w.current.Load().snapshot
	} else {
		moved.remember(snapshot.env, snapshot.files, false)
	}
	w.current.Store(&reading{snapshot, err, marks, time.Now()})
}

// KeepCacheDir records that the cache in use holds entries, so that daemons with
// other XDG variables use it too.
func (w *Watcher) KeepCacheDir() {
	if sn := w.current.Load().snapshot; sn.Cache.Dir == sn.Paths.CacheDir {
		w.cacheKept.Do(func() { sn.source.locate(sn.Cache.Dir) })
	}
}

func (w *Watcher) marks() (m marks) {
	for i, path := range [...]string{w.source.Paths.Config, w.source.Paths.Secrets(), w.source.Paths.Record} {
		var stat unix.Stat_t
		if unix.Stat(path, &stat) == nil {
			m[i].inode, m[i].size, m[i].changed = stat.Ino, stat.Size, stat.Ctim
		}
	}
	return m
}
