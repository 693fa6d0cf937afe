package usage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"seekd/search"
	"seekd/socket"
)

const (
	// The lines of requests that stayed on this machine are written after flushDelay,
	// or once flushSize bytes of them wait.
	// While the disk stalls, those past maxUnwritten are dropped.
	flushDelay   = 200 * time.Millisecond
	flushSize    = 128 << 10
	maxUnwritten = 4 << 20

	maxNameLength = 100  // of a client or an engine, in code points
	maxTextLength = 2048 // of a query, URL or project
)

// An ActivityLog records each search and read, as JSON Lines in a folder of its own.
// The log stores what it is given, so the caller must take secrets out first. It is safe
// for concurrent use within one process.
//
// The line of a request that was sent upstream is written at once, to separate files, so that
// neither a crash nor a flood of hits loses it. A call in progress also has a file,
// which becomes a line if the daemon is killed. The other lines are written in the
// background.
type ActivityLog struct {
	now     func() time.Time
	onError func(error)

	diskMu      sync.Mutex // held during file operations, and taken before mu
	dir         string
	sent, local activityFiles
	inFlight    map[string]socket.Activity // by path
	calls       int                        // numbers the files of calls in flight
	spare       []byte                     // swapped with unwritten at each flush
	failing     bool

	mu        sync.Mutex // never held during a file operation
	unwritten []byte
	encoding  socket.Activity // the encoder's argument, which a hit would otherwise allocate
	flusher   *time.Timer
	followers map[chan socket.Activity]bool
}

// OpenActivityLog returns the log in dir, which is made when first needed. The log
// never fails a look-up: it calls onError when writing begins to fail.
func OpenActivityLog(dir string, now func() time.Time, onError func(error)) *ActivityLog {
	l := &ActivityLog{
		now: now, onError: onError, inFlight: map[string]socket.Activity{}, followers: map[chan socket.Activity]bool{},
	}
	l.flusher = time.AfterFunc(time.Hour, l.Flush)
	l.flusher.Stop()
	l.SetDir(dir)
	l.report(l.recoverCalls())
	return l
}

// SetDir makes the log the one in dir. The lines so far stay where they are.
func (l *ActivityLog) SetDir(dir string) {
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	l.write(l.takeUnwritten(nil))
	l.dir = dir
	l.sent = activityFiles{filepath.Join(dir, sentName), maxSentFileSize}
	l.local = activityFiles{filepath.Join(dir, localName), maxLocalFileSize}
}

// Record adds a line, and sets its time. It waits for the disk only if a was sent.
func (l *ActivityLog) Record(a socket.Activity) {
	a = bounded(a)
	if a.Sent {
		l.diskMu.Lock()
		defer l.diskMu.Unlock()
	}
	l.record(a)
}

// Begin notes on disk that a is about to be sent. Call end once, with the line to
// record in its place, which says whether it was sent after all.
func (l *ActivityLog) Begin(a socket.Activity) (end func(socket.Activity)) {
	a = bounded(a)
	a.Time, a.Outcome = l.timestamp(), socket.Interrupted
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	l.calls++
	path := filepath.Join(l.dir, fmt.Sprintf(callFormat, os.Getpid(), l.calls))
	l.inFlight[path] = a
	l.report(appendToFile(path, appendLine(nil, &a)))

	return func(a socket.Activity) {
		l.diskMu.Lock()
		defer l.diskMu.Unlock()
		if _, ok := l.inFlight[path]; ok { // otherwise the user has erased it
			l.record(bounded(a))
			l.report(l.forgetCall(path))
		}
	}
}

// Flush writes the lines that wait. Call it before the daemon exits.
func (l *ActivityLog) Flush() {
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	l.write(l.takeUnwritten(nil))
}

// record needs diskMu to be held if a was sent.
func (l *ActivityLog) record(a socket.Activity) {
	l.mu.Lock()
	a.Time = l.timestamp() // under the lock, so that lines are in the order of their times
	l.notifyFollowers(a)
	if a.Sent {
		l.mu.Unlock()
		l.report(l.sent.append(appendLine(nil, new(a))))
		return
	}
	defer l.mu.Unlock()
	before := len(l.unwritten)
	if before > maxUnwritten {
		return
	}
	l.encoding = a
	l.unwritten = appendLine(l.unwritten, &l.encoding)
	switch {
	case before < flushSize && len(l.unwritten) >= flushSize:
		l.flusher.Reset(0)
	case before == 0:
		l.flusher.Reset(flushDelay)
	}
}

func (l *ActivityLog) timestamp() time.Time { return l.now().UTC().Truncate(time.Microsecond) }

// takeUnwritten returns the lines that wait. A follower that is not nil gets every
// line after them. The caller holds diskMu.
func (l *ActivityLog) takeUnwritten(follower chan socket.Activity) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	if follower != nil {
		l.followers[follower] = true
	}
	l.unwritten, l.spare = l.spare[:0], l.unwritten
	return l.spare
}

func (l *ActivityLog) write(lines []byte) {
	if len(lines) > 0 {
		l.report(l.local.append(lines))
	}
}

func (l *ActivityLog) report(err error) {
	if err != nil && !l.failing {
		l.onError(fmt.Errorf("writing the activity log: %w", err))
	}
	l.failing = err != nil
}

func (l *ActivityLog) forgetCall(path string) error {
	delete(l.inFlight, path)
	return removeIfExists(path)
}

// recoverCalls records the calls that were in flight when an earlier daemon died.
func (l *ActivityLog) recoverCalls() error {
	entries, _ := os.ReadDir(l.dir) // without a folder there is nothing to recover
	var errs []error
	for _, entry := range entries {
		if !isCallFile(entry.Name()) {
			continue
		}
		path := filepath.Join(l.dir, entry.Name())
		line, err := os.ReadFile(path)
		if err == nil {
			err = l.sent.append(line)
		}
		if err == nil {
			err = os.Remove(path)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// bounded cuts what a client chose to a length that keeps lines short.
func bounded(a socket.Activity) socket.Activity {
	a.Query, a.URL = search.Truncate(a.Query, maxTextLength), search.Truncate(a.URL, maxTextLength)
	a.Client, a.Engine = search.Truncate(a.Client, maxNameLength), search.Truncate(a.Engine, maxNameLength)
	a.Project = search.Truncate(a.Project, maxTextLength)
	a.Seconds = float64(int64(a.Seconds*1e6)) / 1e6
	return a
}

// appendLine puts the line break first, so that a line that a full disk cut short
// does not spoil the next.
func appendLine(lines []byte, a *socket.Activity) []byte {
	longer, err := json.Append(append(lines, '\n'), a, 0)
	if err != nil {
		return lines // the clock is past the year 9999
	}
	return longer
}
