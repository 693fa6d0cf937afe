package cache

import (
	"context"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// Merged is what [Cache.Merge] did.
type Merged struct {
	Stored []ID
	New    int // how many of those replaced no entry
}

// Merge stores those of entries that are newer than what the cache has for their
// keys. Unlike [Cache.Put] it makes room afterwards, so that an old entry never
// pushes out a newer one, and may itself be the one to go. The caller must not
// change entries afterwards.
func (c *Cache) Merge(entries []Entry) (Merged, error) {
	if len(entries) == 0 {
		return Merged{}, nil
	}
	stamps := make([]stamp, len(entries))
	for i, e := range entries {
		stamps[i] = c.clock.at(e.FetchedAt)
	}
	var merged Merged
	var first sync.Once // a compaction may repeat the write after we return
	err := c.store(func(tx *bolt.Tx) error {
		var m Merged
		for i, e := range entries {
			id := e.ID()
			old, found := findSlot(bucket(tx, keysBucket).Cursor(), id)
			if _, whole := readEntry(tx, old); whole && old.stamp() >= stamps[i] {
				continue
			}
			if _, err := addEntry(tx, stamps[i], e); err != nil {
				return err
			}
			if m.Stored = append(m.Stored, id); !found {
				m.New++
			}
		}
		first.Do(func() { merged = m })
		return nil
	})
	if err != nil {
		return Merged{}, err
	}
	return merged, c.trim(context.Background())
}

// Has reports whether there is an entry with the given ID.
func (c *Cache) Has(id ID) (found bool) {
	_ = c.view(func(tx *bolt.Tx) error {
		_, found = findSlot(bucket(tx, keysBucket).Cursor(), id)
		return nil
	})
	return found
}
