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
	paths          [2]string
	start          time.Time
	asked, checked atomic.Int64 // since start
	current        atomic.Pointer[reading]
	mu             sync.Mutex // held to check and to read the files
}

type reading struct {
	snapshot *Snapshot
	problem  error
	marks    [2]mark
	at       time.Time
}

// worthRetrying reports whether r failed for want of a descriptor, a while ago.
func (r *reading) worthRetrying() bool {
	return (errors.Is(r.problem, unix.EMFILE) || errors.Is(r.problem, unix.ENFILE)) && time.Since(r.at) > time.Second
}

// A mark changes whenever a file does. A missing file's is zero.
type mark struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// Watch reads the settings, which must be good.
func Watch(source *Source) (*Watcher, error) {
	w := &Watcher{source: source, paths: [2]string{source.Paths.Config, source.Paths.Secrets()}, start: time.Now()}
	marks := w.marks()
	snapshot, err := source.Load()
	w.current.Store(&reading{snapshot: snapshot, marks: marks})
	return w, err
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
	marks := w.marks()
	for range 10 {
		time.Sleep(settleFor)
		before := marks
		if marks = w.marks(); marks == before {
			break
		}
	}
	snapshot, err := w.source.Load()
	if err != nil {
		snapshot = w.current.Load().snapshot
	}
	w.current.Store(&reading{snapshot, err, marks, time.Now()})
}

func (w *Watcher) marks() (marks [2]mark) {
	for i, path := range w.paths {
		var stat unix.Stat_t
		if unix.Stat(path, &stat) == nil {
			marks[i] = mark{stat.Ino, stat.Size, stat.Ctim}
		}
	}
	return marks
}
