package store

import (
	"bytes"
	"fmt"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// ErrTooLarge is the error of a write whose value could not be read back.
var ErrTooLarge = fmt.Errorf("it is over the limit of %d MiB", MaxValueSize>>20)

// errOutOfPlace is for a key that a walk meets and a look-up cannot reach. Such a
// key could never be deleted.
const errOutOfPlace = damageError("a key is out of place")

// largeValue is the size past which reading or writing a value releases the file's
// mapping. Otherwise a few dozen such values would keep the whole file resident.
const largeValue = 1 << 20

// A Tx is a transaction. After its first error its methods do nothing and return
// zero values, and [Store.View] or [Store.Update] returns that error.
type Tx struct {
	file    *file
	bolt    *bolt.Tx
	buckets [bucketCount]*bolt.Bucket
	changed map[location]bool // nil unless a compaction is under way
	err     error
}

// A location is the place of one value in the file.
type location struct {
	bucket Bucket
	key    string
}

func (tx *Tx) guard(call func() error) {
	if tx.err == nil {
		tx.err = tx.file.guard(call)
	}
}

// Generation changes whenever the store loses its contents: when the file is
// cleared, deleted or set aside, or the store moves. A compaction keeps it.
func (tx *Tx) Generation() int64 { return tx.file.generation }

// Used returns the size of the pages that held data when tx began.
func (tx *Tx) Used() (size int64) {
	tx.guard(func() error {
		stats := tx.file.db.Stats() // its FreeAlloc is 0 until the first write
		size = tx.bolt.Size() - int64(stats.FreePageN+stats.PendingPageN)*int64(tx.file.db.Info().PageSize)
		return nil
	})
	return size
}

// Get returns the value of key, or nil if that is missing or damaged.
func (tx *Tx) Get(b Bucket, key []byte) []byte { return verify(key, tx.get(b, key, nil)) }

// Seek returns the first key that is not less than from, or nil, and its value
// as from [Tx.Get].
func (tx *Tx) Seek(b Bucket, from []byte) (key, value []byte) {
	for key, mapped := range tx.walk(b, from, false) {
		if tx.bolt.Writable() && tx.mapped(b, key) == nil {
			tx.guard(func() error { return errOutOfPlace })
		}
		return key, verify(key, tx.copy(nil, mapped))
	}
	return nil, nil
}

// Put sets the value of key.
func (tx *Tx) Put(b Bucket, key, value []byte) {
	if len(value) > MaxValueSize && tx.err == nil {
		tx.err = ErrTooLarge
	}
	if len(value) > largeValue {
		tx.releaseMapping()
	}
	tx.set(b, key, withChecksum(key, value))
}

// Delete deletes the value of key, if there is one.
func (tx *Tx) Delete(b Bucket, key []byte) { tx.set(b, key, nil) }

// get returns a copy of the stored bytes, in buf's spare room if they fit.
func (tx *Tx) get(b Bucket, key, buf []byte) []byte { return tx.copy(buf, tx.mapped(b, key)) }

// mapped returns the stored bytes in bbolt's own memory, where reading them may
// fault. Only len and [Tx.copy] are safe on them.
func (tx *Tx) mapped(b Bucket, key []byte) (mapped []byte) {
	tx.guard(func() error {
		if bucket := tx.bucket(b); bucket != nil {
			mapped = bucket.Get(key)
		}
		return nil
	})
	return mapped
}

func (tx *Tx) copy(buf, mapped []byte) (stored []byte) {
	if len(mapped) == 0 || len(mapped) > maxStoredSize {
		return nil
	}
	tx.guard(func() error {
		stored = append(buf, mapped...)[len(buf):]
		return nil
	})
	if len(mapped) > largeValue {
		tx.releaseMapping()
	}
	return stored
}

// set makes every change to the file. It deletes the key if stored is nil.
func (tx *Tx) set(b Bucket, key, stored []byte) {
	if tx.changed != nil {
		tx.changed[location{b, string(key)}] = true
	}
	tx.guard(func() error {
		bucket := tx.bucket(b)
		if b != ids || tx.file.db.NoSync {
			bucket.FillPercent = 1 // keys arrive in order, so a page needs no spare room
		}
		if b == entries {
			count := bucket.Sequence()
			if bucket.Get(key) != nil {
				count = max(count, 1) - 1
			}
			if stored != nil {
				count++
			}
			if err := bucket.SetSequence(count); err != nil {
				return err
			}
		}
		if stored == nil {
			return bucket.Delete(key)
		}
		return bucket.Put(key, stored)
	})
}

// walk yields the keys from the given one upward, or those below it downward,
// with their values as from [Tx.mapped].
func (tx *Tx) walk(b Bucket, from []byte, backward bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, mapped []byte) bool) {
		var cursor *bolt.Cursor
		var key, mapped []byte
		step := func() error {
			var next []byte
			first := cursor == nil
			if first && tx.bucket(b) != nil {
				cursor = tx.bucket(b).Cursor()
				next, mapped = cursor.Seek(from)
			}
			switch {
			case cursor == nil:
			case backward && first && next == nil:
				next, mapped = cursor.Last()
			case backward:
				next, mapped = cursor.Prev()
			case !first:
				next, mapped = cursor.Next()
			}
			// Keys out of order may come from a cycle of pages, which has no end.
			order := bytes.Compare(next, from)
			inOrder := backward && order < 0 || !backward && (order > 0 || order == 0 && first)
			if next != nil && (!inOrder || len(next) == 0 || len(next) > bolt.MaxKeySize) {
				return damageError("keys are out of order")
			}
			key = bytes.Clone(next)
			from = key
			return nil
		}
		for {
			tx.guard(step)
			if tx.err != nil || key == nil || !yield(key, mapped) {
				return
			}
		}
	}
}
