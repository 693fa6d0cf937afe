package cache

import (
	"bytes"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Get returns the entry for key, however old it is within the bounds. Its
// Results are put in buf's spare room if they fit. Get writes nothing.
func (c *Cache) Get(key Key, buf []byte) (e Entry, found bool) {
	var scratch [256]byte
	encoded := key.appendTo(scratch[:0])
	err := c.onFile(func(f *file) error {
		return f.read(func(r *reader) {
			s, ok := findSlot(r.keys, idOf(encoded))
			if !ok {
				return
			}
			value, whole := unsealCopy(buf, s[:], valueOf(r.entries, s[:]))
			if rest, same := bytes.CutPrefix(value, encoded); whole && same {
				e, found = (&decoder{rest: rest}).entry(key)
				found = found && c.date(&e, s)
			}
		})
	})
	if err != nil || !found {
		return Entry{}, false
	}
	return e, true
}

// load returns the entry in s, if it may be served.
func (c *Cache) load(tx *bolt.Tx, s slot) (Entry, bool) {
	e, ok := readEntry(tx, s)
	ok = ok && c.date(&e, s)
	return e, ok
}

// date gives the entry from s its age, and reports whether that is within the bound.
func (c *Cache) date(e *Entry, s slot) bool {
	wall, now := c.clock.now()
	e.Age, e.Ahead = time.Duration(max(now-s.stamp(), 0)), e.FetchedAt.After(wall)
	return e.Age <= c.bounds.Load().Keep
}

// A reader is a read-only transaction that serves one hit after another, until
// the file changes. Beginning one costs as much as the look-up in it.
type reader struct {
	tx            *bolt.Tx
	keys, entries *bolt.Cursor
	changes       uint64 // of the file, before tx began
}

// read is [file.view] for a look-up by key.
func (f *file) read(look func(*reader)) (err error) {
	defer f.catch(&err, debug.SetPanicOnFault(true))
	r := f.spare.Swap(nil)
	if r != nil && !f.isCurrent(r) {
		f.endView(r.tx)
		r = nil
	}
	if r == nil {
		r = &reader{changes: f.changes.Load()}
		if r.tx, err = f.begin(false); err != nil {
			return err
		}
	}
	defer f.putSpare(r)
	if r.keys == nil {
		r.keys, r.entries = bucket(r.tx, keysBucket).Cursor(), bucket(r.tx, entriesBucket).Cursor()
	}
	look(r)
	return nil
}

func (f *file) isCurrent(r *reader) bool {
	return r.changes%2 == 0 && r.changes == f.changes.Load() && !f.isDamaged()
}

func (f *file) putSpare(r *reader) {
	if !f.spare.CompareAndSwap(nil, r) {
		f.endView(r.tx)
	} else if !f.isCurrent(r) {
		f.dropSpare() // a writer has looked already, and will not again
	}
}

func (f *file) dropSpare() {
	if r := f.spare.Swap(nil); r != nil {
		f.endView(r.tx)
	}
}
