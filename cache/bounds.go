package cache

import (
	"context"
	"os"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"
)

// maxEvictions bounds the entries that one transaction deletes beyond those that
// it must, so that no search waits long behind it.
const maxEvictions = 256

// minSlack is the free space that bbolt needs to work, however small the cache.
const minSlack = 128 << 10

// Maintain meets the bounds, gives space back when the file has outgrown them,
// and reopens a file that was lost. It writes only if it must. Call it every few
// seconds: that is also how the clock learns that it was set back.
func (c *Cache) Maintain(ctx context.Context) error {
	c.writing.Lock()
	_, err := c.ready()
	c.writing.Unlock()
	if err == nil {
		err = c.trim(ctx)
	}
	if err == nil {
		err = c.retryWriting()
	}
	if err != nil {
		return err
	}
	limit := c.bounds.Load().MaxSize
	if s := c.Summary(); s.FileSize > limit+max(limit/4, minSlack) && s.Used <= limit {
		return c.Compact(ctx, nil)
	}
	return nil
}

// store runs a write that adds entries. Writes can outrun [Cache.Maintain], and a
// compaction suspends eviction. So if this one takes the file a third past its
// bound, no other is let in until the file has shrunk.
func (c *Cache) store(write func(*bolt.Tx) error) error {
	c.storing.Lock()
	defer c.storing.Unlock()
	before, limit := c.fileSize(), c.bounds.Load().MaxSize
	err := c.update(write)
	if size := c.fileSize(); size > before && size > limit+max(limit/3, minSlack) {
		c.replacing.Lock()
		c.replacing.Unlock()                 //nolint:staticcheck // it waits for a compaction to end
		_ = c.Maintain(context.Background()) // the next one tells of any trouble
	}
	return err
}

func (c *Cache) fileSize() int64 {
	info, err := os.Stat(c.Path())
	if err != nil {
		return 0
	}
	return info.Size()
}

// retryWriting returns why the last write failed, unless a write now succeeds with
// room to spare. A small one alone proves nothing: it may fit in free pages.
func (c *Cache) retryWriting() error {
	trouble := *c.trouble.Load()
	if trouble == nil || !hasRoom(filepath.Dir(c.Path())) {
		return trouble
	}
	return c.update(func(*bolt.Tx) error { return nil })
}

func hasRoom(dir string) bool {
	f, err := os.CreateTemp(dir, "")
	if err != nil {
		return false
	}
	defer f.Close()
	if os.Remove(f.Name()) == nil { // first, so that a kill leaves nothing
		_, err = f.Write(make([]byte, minSlack))
	}
	return err == nil
}

// trim deletes the oldest entries until the bounds are met.
func (c *Cache) trim(ctx context.Context) (err error) {
	for err == nil && ctx.Err() == nil {
		var victims []slot
		err = c.view(func(tx *bolt.Tx) (err error) {
			victims, err = c.victims(tx, 0)
			return err
		})
		if len(victims) == 0 {
			break
		}
		err = c.delete(victims)
	}
	return err
}

// evict makes room for so many bytes more. During a compaction it does not: the
// pages could not be used again before the file is replaced.
func (c *Cache) evict(tx *bolt.Tx, room int64) error {
	if c.journal != nil {
		return nil
	}
	victims, err := c.victims(tx, room)
	if err != nil {
		return err
	}
	return deleteEntries(tx, victims)
}

// victims returns the oldest entries, as far as they are past the bounds.
func (c *Cache) victims(tx *bolt.Tx, room int64) (slots []slot, err error) {
	bounds := c.bounds.Load()
	_, now := c.clock.now()
	excess := usedBytes(tx) + room - bounds.MaxSize
	err = eachSlot(tx, slot{}, func(s slot, size int) bool {
		if excess <= 0 && time.Duration(now-s.stamp()) <= bounds.Keep {
			return false
		}
		slots = append(slots, s)
		excess, room = excess-int64(size), room-int64(size)
		return room > 0 || len(slots) < maxEvictions
	})
	return slots, err
}

func (c *Cache) delete(slots []slot) error {
	return c.update(func(tx *bolt.Tx) error { return deleteEntries(tx, slots) })
}

func deleteEntries(tx *bolt.Tx, slots []slot) error {
	for _, s := range slots {
		if err := deleteEntry(tx, s); err != nil {
			return err
		}
	}
	return nil
}

// usedBytes returns the size of the pages that hold data, indexes included.
func usedBytes(tx *bolt.Tx) int64 {
	stats := tx.DB().Stats() // its FreeAlloc is 0 until the first write
	return tx.Size() - int64(stats.FreePageN+stats.PendingPageN)*int64(tx.DB().Info().PageSize)
}

// A Summary is the size and health of a cache.
type Summary struct {
	Entries  int
	Used     int64 // bytes that count toward [Bounds.MaxSize]
	FileSize int64
	// Trouble is why answers are not being stored, or nil.
	Trouble error
	// SetAside is the path of a damaged file that is still kept, or empty.
	SetAside   string
	SetAsideAt time.Time
}

// Summary describes the cache as it is now.
func (c *Cache) Summary() (s Summary) {
	s.Trouble = c.view(func(tx *bolt.Tx) error {
		s.Entries, s.Used = int(bucket(tx, entriesBucket).Sequence()), usedBytes(tx)
		return *c.trouble.Load()
	})
	s.FileSize = c.fileSize()
	if info, err := os.Stat(c.Path() + asideSuffix); err == nil {
		s.SetAside, s.SetAsideAt = c.Path()+asideSuffix, info.ModTime()
	}
	return s
}
