package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// FileName is the database's name in the cache folder.
const FileName = "cache.db"

// ErrClosed is the error of a write after [Cache.Close].
var ErrClosed = errors.New("the cache is closed")

// Bounds say how much a cache keeps. Past either, the oldest entries go.
type Bounds struct {
	MaxSize int64         // bytes of the file that are in use
	Keep    time.Duration // age
}

// Options are what [Open] needs.
type Options struct {
	Dir    string
	Bounds Bounds
	Now    func() time.Time // time.Now if nil
	Log    *slog.Logger     // told when a file is lost; may be nil
	// Patience is how long to wait for another daemon to let go of the folder.
	Patience time.Duration
	// WatchCrashes takes over the process's crash output and memory profile, so that
	// a file that kills the process, or would use up its memory, is set aside at the
	// next start.
	WatchCrashes bool
}

// A Cache is the store of answers. It is safe for concurrent use.
type Cache struct {
	path         atomic.Pointer[string]
	watchCrashes bool
	log          *slog.Logger
	clock        clock
	bounds       atomic.Pointer[Bounds]
	file         atomic.Pointer[file] // nil while there is no usable one
	trouble      atomic.Pointer[error]

	storing   sync.Mutex // held to add entries; taken before replacing
	replacing sync.Mutex // held while a new file is built; taken before writing

	writing   sync.Mutex // held to change the file or its contents; guards the rest
	lock      *flock.Flock
	journal   *[]func(*bolt.Tx) error // the writes since a compaction began
	condemned fs.FileInfo             // a damaged file that is yet to be set aside
	closed    bool
}

// Open returns the cache in o.Dir. It does not fail: if the folder or file
// cannot be used, [Cache.Summary] and every write say why until it can.
func Open(o Options) *Cache {
	c := &Cache{watchCrashes: o.WatchCrashes, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), clock: clock{wall: o.Now}}
	if o.Now == nil {
		c.clock.wall = time.Now
	}
	c.SetBounds(o.Bounds)
	c.SetDir(o.Dir)
	for end := time.Now().Add(o.Patience); errors.Is(*c.trouble.Load(), errLocked) && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
		_, _ = c.ready()
	}
	if o.WatchCrashes {
		c.watchForRunaway()
	}
	return c
}

// Path returns the path of the database.
func (c *Cache) Path() string { return *c.path.Load() }

// SetDir makes the cache the one in dir. What is in the old folder stays there.
func (c *Cache) SetDir(dir string) {
	path := filepath.Join(dir, FileName)
	if old := c.path.Load(); old != nil && *old == path {
		return
	}
	c.replacing.Lock()
	defer c.replacing.Unlock()
	c.writing.Lock()
	defer c.writing.Unlock()
	c.path.Store(&path)
	_, _ = c.ready()
}

// SetBounds changes the bounds. The next [Cache.Maintain] meets them.
func (c *Cache) SetBounds(b Bounds) { c.bounds.Store(&b) }

// Put stores entries, on disk by the time that it returns, and makes room for
// them. An entry that is older than the one stored for its key is left out.
// It returns how many were stored.
func (c *Cache) Put(entries ...Entry) (stored int, err error) {
	var size int64
	stamps := make([]stamp, len(entries))
	for i, e := range entries {
		stamps[i] = c.clock.at(e.FetchedAt)
		size += int64(len(e.Results))
	}
	count := new(atomic.Int64) // a compaction may repeat the write after we return
	err = c.store(func(tx *bolt.Tx) error {
		if err := c.evict(tx, size); err != nil {
			return err
		}
		var n int64
		for i, e := range entries {
			added, err := addEntry(tx, stamps[i], e)
			if err != nil {
				return err
			}
			if added {
				n++
			}
		}
		count.CompareAndSwap(0, n)
		return nil
	})
	if err != nil {
		return 0, err
	}
	return int(count.Load()), nil
}

// Close waits for a compaction in progress, and closes the file.
func (c *Cache) Close() error {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	c.writing.Lock()
	defer c.writing.Unlock()
	c.closed = true
	if f := c.file.Load(); f != nil {
		_ = f.update(c.saveClock) // every write saves it; this one only adds the time since
	}
	return c.release()
}

// view runs read on the current file, if there is one.
func (c *Cache) view(read func(*bolt.Tx) error) error {
	return c.onFile(func(f *file) error { return f.view(read) })
}

func (c *Cache) onFile(read func(*file) error) error {
	for {
		f := c.file.Load()
		if f == nil {
			return c.unusable()
		}
		// A file is closed only after another has taken its place.
		if err := read(f); !errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
			return err
		}
	}
}

// update runs write in a transaction, on a new file if the present one proves
// to be damaged. A compaction runs write again, perhaps on its own effects.
func (c *Cache) update(write func(*bolt.Tx) error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	err := c.tryUpdate(write)
	if _, damaged := errors.AsType[damage](err); damaged {
		err = c.tryUpdate(write)
	}
	return err
}

func (c *Cache) tryUpdate(write func(*bolt.Tx) error) error {
	f, err := c.ready()
	if err != nil {
		return err
	}
	err = f.update(func(tx *bolt.Tx) error {
		f.db.AllocSize = int(min(tx.Size()/32, 16<<20)) // small steps keep a small file small
		return errors.Join(write(tx), c.saveClock(tx))
	})
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err // the file goes by the name that it was opened with, which may be a draft's
	}
	if err != nil {
		return c.report(fmt.Errorf("writing to %s: %w", c.Path(), err))
	}
	if c.journal != nil {
		*c.journal = append(*c.journal, write)
	}
	return c.report(nil)
}

func (c *Cache) saveClock(tx *bolt.Tx) error {
	return bucket(tx, metaBucket).Put([]byte(clockKey), seal([]byte(clockKey), c.clock.encode()))
}

// report keeps err as the cache's present trouble, and returns it.
func (c *Cache) report(err error) error {
	c.trouble.Store(&err)
	return err
}

// unusable says why there is no file.
func (c *Cache) unusable() error {
	if err := *c.trouble.Load(); err != nil {
		return err
	}
	return ErrClosed
}
