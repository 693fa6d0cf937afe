package socket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// DrainTimeout is the longest that a daemon takes to finish its requests and leave.
const DrainTimeout = 35 * time.Second

// ErrRunning means that another daemon has the socket.
var ErrRunning = errors.New("a seekd daemon is already running")

// A Listener is the daemon's socket. A lock beside it, held from [Listen] to
// [Listener.Release], decides who the daemon is: without one, daemons that start
// together unlink each other's sockets.
type Listener struct {
	usual bool // the socket was bound at [DefaultPath], and moves if that does

	mu       sync.Mutex
	path     string
	lock     *flock.Flock
	listener *net.UnixListener
	info     fs.FileInfo // of the socket that listener bound
	closed   bool
}

// Listen binds the socket at path, open to its owner alone, or at [SystemPath]
// to [SystemGroup] too. It replaces a socket that nobody listens on, and nothing
// else. It waits for a daemon that is leaving.
func Listen(ctx context.Context, path string) (*Listener, error) {
	if err := checkLength(path); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, DrainTimeout+time.Second)
	defer cancel()
	l := &Listener{path: path, usual: path == DefaultPath()}
	for {
		err := l.bind()
		if err == nil {
			return l, nil
		}
		if !errors.Is(err, ErrRunning) || isLive(path) || ctx.Err() != nil {
			return nil, errors.Join(err, l.Release())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (l *Listener) bind() error {
	if err := MakeDir(l.path); err != nil {
		return err
	}
	if !l.holdsLock() {
		_ = l.Release() // the file that it locked is gone
		l.lock = newLock(l.path, os.O_CREATE)
		if locked, err := l.lock.TryLock(); err != nil {
			return err
		} else if !locked {
			return fmt.Errorf("%w at %s", ErrRunning, l.path)
		}
	}
	if err := removeStale(l.path); err != nil {
		return err
	}
	// A chmod after the bind would come too late.
	umask := unix.Umask(0o077)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: l.path})
	unix.Umask(umask)
	if err != nil {
		return err
	}
	err = setAccess(l.path)
	if err == nil {
		l.info, err = os.Lstat(l.path)
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	listener.SetUnlinkOnClose(false) // by then the path may be another's
	l.listener = listener
	return nil
}

// MakeDir makes the folder for the socket at path, or checks the one that is there.
func MakeDir(path string) error {
	dir, mode := filepath.Dir(path), fs.FileMode(0o700)
	if path == SystemPath {
		mode = 0o755
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return fmt.Errorf("making the socket's folder: %w", err)
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if uid, me := owner(info), os.Geteuid(); uid != me && uid != 0 && me != 0 {
		return fmt.Errorf("the socket's folder %s belongs to another user (uid %d); set %s to a path of your own", dir, uid, PathVar)
	}
	return nil
}

func newLock(path string, flag int) *flock.Flock {
	return flock.New(path+".lock", flock.SetFlag(flag|os.O_RDONLY|syscall.O_NOFOLLOW))
}

// isLocked reports whether a daemon holds the lock of the socket at path.
func isLocked(path string) bool {
	lock := newLock(path, 0)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func (l *Listener) holdsLock() bool {
	if l.lock == nil || !l.lock.Locked() {
		return false
	}
	info, err := l.lock.Stat()
	return err == nil && isAt(info, l.lock.Path())
}

func removeStale(path string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().Type() != fs.ModeSocket:
		return fmt.Errorf("%s exists and is not a socket; move it, or set %s to another path", path, PathVar)
	case isLive(path):
		return fmt.Errorf("%w at %s", ErrRunning, path)
	}
	return os.Remove(path)
}

// isLive reports whether anything may be listening at path. A full backlog or a
// refusal of access is no proof that nothing is.
func isLive(path string) bool {
	conn, err := net.Dial("unix", path)
	if err == nil {
		conn.Close()
	}
	return !isAbsent(err)
}

func setAccess(path string) error {
	if path != SystemPath {
		return os.Chmod(path, 0o600)
	}
	group, err := user.LookupGroup(SystemGroup)
	if err != nil {
		return err
	}
	gid, err := strconv.Atoi(group.Gid)
	if err != nil {
		return err
	}
	if err := os.Chown(path, -1, gid); err != nil {
		return err
	}
	return os.Chmod(path, 0o660)
}

func isAt(file fs.FileInfo, path string) bool {
	info, err := os.Lstat(path)
	return err == nil && os.SameFile(file, info)
}

// Repair binds the socket again if it was deleted, and reports whether it did.
// The error is [ErrRunning] if another daemon has taken the path meanwhile.
func (l *Listener) Repair() (repaired bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || isAt(l.info, l.path) {
		return false, nil
	}
	old := l.listener
	err = l.bind()
	if err != nil && !errors.Is(err, ErrRunning) && l.usual {
		// Logging out removes the runtime folder, which only root can make again.
		l.path = DefaultPath()
		err = l.bind()
		if err == nil {
			_ = Advertise(l.path) // without it, only clients with the same variables come here
		}
	}
	if err != nil {
		return false, err
	}
	return true, old.Close()
}

// Accept waits for a connection, across repairs.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		listener := l.current()
		conn, err := listener.Accept()
		if err == nil || l.current() == listener {
			return conn, err
		}
	}
}

func (l *Listener) current() *net.UnixListener {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.listener
}

// Addr returns the socket's address.
func (l *Listener) Addr() net.Addr { return l.current().Addr() }

// Close removes the socket and stops listening. It keeps the lock.
func (l *Listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	if isAt(l.info, l.path) {
		_ = os.Remove(l.path) // the next daemon replaces it if need be
	}
	return l.listener.Close()
}

// Release lets another daemon start. Call it last, once the cache is closed.
func (l *Listener) Release() error {
	if l.lock == nil {
		return nil
	}
	return l.lock.Close()
}

// AwaitExit waits until the daemon with the given pid, which was at path, has left.
func AwaitExit(ctx context.Context, path string, pid int) error {
	for ctx.Err() == nil {
		if !isLocked(path) {
			return nil // a daemon that was handed its socket has no lock
		}
		// A successor may take the lock before it is seen to be free.
		if health, err := HealthAt(ctx, path); err == nil && health.PID != pid {
			return nil
		}
		time.Sleep(2 * time.Millisecond)
	}
	return ctx.Err()
}
