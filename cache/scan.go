package cache

import (
	"bytes"
	"context"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// scanChunk is how many entries one transaction of a scan reads. No transaction
// is open while the caller works, so a slow reader holds nobody up.
const scanChunk = 256

// All yields every entry, oldest first. After an error it yields no more.
// Entries that are stored meanwhile may be among them.
func (c *Cache) All() iter.Seq2[Entry, error] { return c.entries(eachSlot) }

// Newest is [Cache.All], newest first.
func (c *Cache) Newest() iter.Seq2[Entry, error] { return c.entries(eachSlotBackward) }

// WithID yields the entries whose IDs begin with prefix, which is long enough
// that they are few.
func (c *Cache) WithID(prefix []byte) iter.Seq2[Entry, error] {
	return c.entries(func(tx *bolt.Tx, after slot, visit func(slot, int) bool) error {
		if after != (slot{}) {
			return nil // one chunk has them all
		}
		cursor := bucket(tx, keysBucket).Cursor()
		for id, _ := cursor.Seek(prefix); len(id) == len(ID{}) && bytes.HasPrefix(id, prefix); id, _ = cursor.Next() {
			if s, ok := findSlot(bucket(tx, keysBucket).Cursor(), ID(id)); !ok || !visit(s, 0) {
				break
			}
		}
		return nil
	})
}

// A walk visits slots in its own order, as [eachSlot] does: those that follow
// after, or all if after is the zero slot.
type walk func(tx *bolt.Tx, after slot, visit func(s slot, size int) bool) error

func eachSlotBackward(tx *bolt.Tx, after slot, visit func(s slot, size int) bool) error {
	cursor := bucket(tx, entriesBucket).Cursor()
	key, value := cursor.Last()
	if after != (slot{}) && string(key) >= string(after[:]) {
		cursor.Seek(after[:])
		key, value = cursor.Prev()
	}
	for ; key != nil; key, value = cursor.Prev() {
		if len(key) != len(after) || after != (slot{}) && string(key) >= string(after[:]) || slot(key) == (slot{}) {
			return damage("entries are out of order")
		}
		if after = slot(key); !visit(after, len(value)) {
			break
		}
	}
	return nil
}

func (c *Cache) entries(order walk) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		err := c.scan(order, func(_ []slot, entries []Entry) bool {
			for _, e := range entries {
				if e.Count > 0 && !yield(e, nil) {
					return false
				}
			}
			return true
		})
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

// Remove deletes the entries that match, and any that are damaged or past the
// age bound, whose text cannot be vouched for. It returns how many matched.
// Their text stays in the file until [Cache.Compact].
func (c *Cache) Remove(ctx context.Context, match func(Entry) bool) (removed int, err error) {
	scanErr := c.scan(eachSlot, func(slots []slot, entries []Entry) bool {
		var victims []slot
		var matched int
		for i, e := range entries {
			if e.Count == 0 {
				victims = append(victims, slots[i])
			} else if match(e) {
				victims, matched = append(victims, slots[i]), matched+1
			}
		}
		if err = ctx.Err(); err == nil && len(victims) > 0 {
			if err = c.delete(victims); err == nil {
				removed += matched
			}
		}
		return err == nil
	})
	if err == nil {
		err = scanErr
	}
	return removed, err
}

// scan passes the slots and their entries to visit, a chunk at a time, until it
// returns false. A slot whose entry cannot be served has the zero Entry.
func (c *Cache) scan(order walk, visit func([]slot, []Entry) bool) error {
	var after slot
	for {
		var slots []slot
		var entries []Entry
		err := c.view(func(tx *bolt.Tx) error {
			return order(tx, after, func(s slot, _ int) bool {
				e, ok := c.load(tx, s)
				if !ok {
					e = Entry{}
				}
				slots, entries = append(slots, s), append(entries, e)
				return len(slots) < scanChunk
			})
		})
		if err != nil || len(slots) == 0 || !visit(slots, entries) {
			return err
		}
		after = slots[len(slots)-1]
	}
}
