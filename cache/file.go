package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A damage is the error of a file that cannot be trusted any more.
type damage string

func (d damage) Error() string { return "the file is damaged, and will be set aside: " + string(d) }

// A file is one open bbolt database, behind guards that turn bbolt's panics
// and faults into a [damage] error.
//
// A fault while a transaction begins leaves bbolt's own locks held for good.
// So nobody waits for those without a way out: see beginning and damaged.
type file struct {
	db   *bolt.DB
	dir  string
	info fs.FileInfo // to tell whether the path still leads here

	// spare is a reader that the next hit can use. changes is odd while the file is
	// being written or closed, and a reader from before it changed is of no use.
	spare   atomic.Pointer[reader]
	changes atomic.Uint64

	beginning sync.Mutex    // held while a transaction begins or a read ends
	damaged   chan struct{} // closed once cause is set
	cause     damage
	once      sync.Once
}

// openFile opens the database at path, or makes one if there is none.
func openFile(path string, maxSize int64) (_ *file, err error) {
	f := &file{dir: filepath.Dir(path), damaged: make(chan struct{})}
	defer f.catch(&err, debug.SetPanicOnFault(true))
	f.db, err = bolt.Open(path, 0o600, &bolt.Options{
		Timeout:      time.Nanosecond, // one try
		FreelistType: bolt.FreelistMapType,
		// Address space is free, and mapping more of it later would stall every reader.
		InitialMmapSize: int(min(4*maxSize, 1<<30)),
	})
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem || errors.Is(err, bolterrors.ErrTimeout) {
		return nil, err
	} else if err != nil {
		return nil, damage(err.Error())
	}
	if f.info, err = os.Stat(path); err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

// format lays out an empty file.
func format(tx *bolt.Tx) error {
	for _, name := range bucketNames() {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return bucket(tx, metaBucket).Put([]byte(formatKey), []byte(strconv.Itoa(Format)))
}

// check verifies, at the cost of a few pages, that this build can use the file.
func (f *file) check(tx *bolt.Tx) error {
	if tx.Size() > f.info.Size() {
		return damage("the file is cut short")
	}
	if meta := bucket(tx, metaBucket); meta != nil {
		switch version, _ := strconv.Atoi(string(meta.Get([]byte(formatKey)))); {
		case version > Format:
			return fmt.Errorf("it has format %d, from a newer seekd, and this one reads format %d; it is left untouched: "+
				"upgrade seekd, or set cache.dir to another folder", version, Format)
		case version < 1:
			return damage("it has no format version")
		}
	}
	for _, name := range bucketNames() {
		if bucket(tx, name) == nil {
			return damage("it has no bucket " + name)
		}
	}
	return nil
}

// view runs read in a read-only transaction.
func (f *file) view(read func(*bolt.Tx) error) (err error) {
	defer f.catch(&err, debug.SetPanicOnFault(true))
	tx, err := f.begin(false)
	if err != nil {
		return err
	}
	defer f.endView(tx)
	return read(tx)
}

// update runs write in a transaction and commits it. Only one may run at a time.
func (f *file) update(write func(*bolt.Tx) error) error {
	return f.guard(func() error {
		tx, err := f.begin(true)
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // it fails only after a commit
		if err := write(tx); errors.Is(err, bolterrors.ErrIncompatibleValue) {
			return damage("a value is marked as a bucket")
		} else if err != nil {
			return err
		}
		return tx.Commit()
	})
}

// guard runs work that changes the file, and gives up on it if the file proves
// to be damaged.
func (f *file) guard(work func() error) error {
	f.changes.Add(1)
	defer f.changes.Add(1)
	f.dropSpare() // bbolt would wait for it, or keep old pages for it
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer f.catch(&err, debug.SetPanicOnFault(true))
		err = work()
	}()
	select {
	case err := <-done:
		return err
	case <-f.damaged:
		return f.cause
	}
}

func (f *file) begin(writable bool) (_ *bolt.Tx, err error) {
	f.beginning.Lock()
	defer f.beginning.Unlock()
	if f.isDamaged() {
		return nil, f.cause
	}
	defer f.catch(&err, true)
	return f.db.Begin(writable)
}

// endView ends a read, in the background unless bbolt's locks are sure to be free.
func (f *file) endView(tx *bolt.Tx) {
	if f.beginning.TryLock() {
		defer f.beginning.Unlock()
		if !f.isDamaged() {
			_ = tx.Rollback() // it fails only the second time
			return
		}
	}
	go tx.Rollback() //nolint:errcheck // as above
}

// catch, when deferred, makes a panic the error, and marks the file if the
// error is damage. It puts back the goroutine's setting for faults.
func (f *file) catch(err *error, panicOnFault bool) {
	debug.SetPanicOnFault(panicOnFault)
	if p := recover(); p != nil {
		*err = damage(fmt.Sprintf("%.200v", p))
		if _, fault := p.(runtime.Error); fault {
			*err = damage("a page is missing or malformed")
		}
	}
	if cause, ok := errors.AsType[damage](*err); ok {
		f.once.Do(func() {
			f.cause = cause
			close(f.damaged)
		})
	}
}

func (f *file) isDamaged() bool {
	select {
	case <-f.damaged:
		return true
	default:
		return false
	}
}

// close waits for the file's readers, unless it is damaged.
func (f *file) close() error {
	return f.guard(f.db.Close)
}
