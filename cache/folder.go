package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
)

// The database's neighbours are named by these suffixes.
const (
	lockSuffix  = ".lock"    // bbolt's own lock would be lost when the file is replaced
	draftSuffix = ".new"     // a file being built
	asideSuffix = ".damaged" // the latest file that was set aside
	crashSuffix = ".crash"   // the process's crash output
)

var errLocked = errors.New("another seekd daemon has it open; stop that one, or set cache.dir to another folder")

// ready returns the file to write to. If the present one is missing, damaged
// or no longer at its path, it opens another. The caller holds c.writing.
func (c *Cache) ready() (*file, error) {
	if c.closed {
		return nil, ErrClosed
	}
	old := c.file.Load()
	if old != nil && !old.isDamaged() && isAt(old.info, c.Path()) {
		return old, nil
	}
	suspect := old != nil && isAt(old.info, c.Path())
	if old != nil && !suspect && old.dir == filepath.Dir(c.Path()) {
		c.log.Warn("the cache was deleted or replaced", "path", c.Path())
	}
	_ = c.release() // the file is of no use, whatever closing it says
	f, err := c.acquire(suspect)
	if err != nil {
		_ = c.release()
		return nil, c.report(fmt.Errorf("the cache %s cannot be used: %w", c.Path(), err))
	}
	c.condemned = nil
	c.file.Store(f)
	return f, c.report(nil)
}

// acquire locks the folder and opens its file. It begins a new file if there is
// none, or if the one there is known or found to be damaged.
func (c *Cache) acquire(damaged bool) (*file, error) {
	if err := os.MkdirAll(filepath.Dir(c.Path()), 0o700); err != nil {
		return nil, err
	}
	c.lock = flock.New(c.Path() + lockSuffix)
	if locked, err := c.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errLocked
	}
	if c.watchCrashes {
		damaged = watchCrashes(c.Path()+crashSuffix) || damaged
	}
	if err := removeFile(c.Path() + draftSuffix); err != nil {
		return nil, err
	}
	switch info, err := os.Stat(c.Path()); {
	case errors.Is(err, fs.ErrNotExist):
		return c.create(nil)
	case err != nil:
		return nil, err
	case (damaged || os.SameFile(info, c.condemned)) && info.Mode().IsRegular():
		c.condemned = info // opening it again could crash, should it fail to move now
	default:
		f, err := c.openExisting()
		if _, bad := errors.AsType[damage](err); !bad {
			return f, err
		}
	}
	if err := c.setAside(); err != nil {
		return nil, err
	}
	return c.create(nil)
}

func (c *Cache) openExisting() (*file, error) {
	f, err := openFile(c.Path(), c.bounds.Load().MaxSize)
	if err != nil {
		return nil, err
	}
	err = f.view(func(tx *bolt.Tx) error {
		if err := f.check(tx); err != nil {
			return err
		}
		if saved, ok := unseal([]byte(clockKey), bucket(tx, metaBucket).Get([]byte(clockKey))); ok {
			c.clock.resume(saved)
		}
		return nil
	})
	if err == nil && f.info.Mode().Perm() != 0o600 {
		err = os.Chmod(c.Path(), 0o600) // it was restored or copied here
	}
	if err != nil {
		_ = f.close()
		return nil, err
	}
	return f, nil
}

// setAside moves the file out of the way, dated now for [Cache.Summary].
func (c *Cache) setAside() error {
	aside, now := c.Path()+asideSuffix, c.clock.wall()
	if err := os.Rename(c.Path(), aside); err != nil {
		return err
	}
	c.log.Warn("the cache was damaged, and has been set aside for a new one", "path", aside)
	return os.Chtimes(aside, now, now)
}

// create makes an empty database with the given state records.
func (c *Cache) create(state map[string][]byte) (*file, error) {
	f, err := c.openDraft()
	if err != nil {
		return nil, err
	}
	err = f.update(func(tx *bolt.Tx) error {
		err := format(tx)
		for name, value := range state {
			err = errors.Join(err, putState(tx, name, value))
		}
		return err
	})
	if err == nil {
		err = c.publish(f)
	}
	if err != nil {
		return nil, errors.Join(err, c.discard(f))
	}
	return f, nil
}

// openDraft begins a file that takes the database's place only when it is whole.
func (c *Cache) openDraft() (*file, error) {
	f, err := openFile(c.Path()+draftSuffix, c.bounds.Load().MaxSize)
	if err != nil {
		return nil, errors.Join(err, removeFile(c.Path()+draftSuffix))
	}
	f.db.NoSync, f.db.AllocSize = true, 0
	return f, nil
}

func (c *Cache) publish(draft *file) error {
	draft.db.NoSync = false
	if !isAt(draft.info, c.Path()+draftSuffix) {
		return errors.New("the new file was deleted while it was being written")
	}
	if err := draft.db.Sync(); err != nil {
		return err
	}
	if err := os.Rename(c.Path()+draftSuffix, c.Path()); err != nil {
		return err
	}
	// Without this, a power cut could bring back the old file. It is too late to fail.
	if dir, err := os.Open(filepath.Dir(c.Path())); err == nil {
		_ = errors.Join(dir.Sync(), dir.Close())
	}
	return nil
}

func (c *Cache) discard(draft *file) error {
	_ = draft.close()
	return removeFile(c.Path() + draftSuffix)
}

// release closes the file and unlocks the folder.
func (c *Cache) release() (err error) {
	if f := c.file.Swap(nil); f != nil {
		err = f.close()
	}
	if c.lock != nil {
		err = errors.Join(err, c.lock.Close())
	}
	return err
}

func isAt(file fs.FileInfo, path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(file, info)
}

// removeFile makes sure that there is no file at path.
func removeFile(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil // a read-only folder would refuse even this
	}
	return os.Remove(path)
}
