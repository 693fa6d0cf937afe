package cache

import (
	"bytes"
	"encoding/binary"
	"errors"

	bolt "go.etcd.io/bbolt"
)

// Format is the version of the file's layout that this build reads and writes.
const Format = 1

const (
	metaBucket    = "meta"
	stateBucket   = "state"
	entriesBucket = "entries" // its sequence number is the count of entries
	keysBucket    = "keys"

	formatKey = "format"
	clockKey  = "clock"
)

// bucketNames lists every bucket of the format.
func bucketNames() []string {
	return []string{metaBucket, stateBucket, entriesBucket, keysBucket, termsBucket, familiesBucket}
}

// bucket returns one of the format's buckets. If damage has taken it away, the
// caller panics on nil, and the guard sets the file aside.
func bucket(tx *bolt.Tx, name string) *bolt.Bucket {
	return tx.Bucket([]byte(name))
}

// A slot is where an entry is in the entries bucket: its stamp, then its ID.
type slot [8 + len(ID{})]byte

func newSlot(at stamp, id ID) (s slot) {
	binary.BigEndian.PutUint64(s[:], uint64(at))
	copy(s[8:], id[:])
	return s
}

func (s slot) stamp() stamp { return stamp(binary.BigEndian.Uint64(s[:])) }
func (s slot) id() ID       { return ID(s[8:]) }

// findSlot returns where the entry with the given ID is, if there is one.
func findSlot(keys *bolt.Cursor, id ID) (slot, bool) {
	at := valueOf(keys, id[:])
	if len(at) != 8 {
		return slot{}, false
	}
	return newSlot(stamp(binary.BigEndian.Uint64(at)), id), true
}

// valueOf is [bolt.Bucket.Get] without the garbage of a new cursor.
func valueOf(cursor *bolt.Cursor, key []byte) []byte {
	if found, value := cursor.Seek(key); bytes.Equal(found, key) {
		return value
	}
	return nil
}

// readEntry returns the entry in s, if it is there and whole.
func readEntry(tx *bolt.Tx, s slot) (Entry, bool) {
	value, ok := unsealCopy(nil, s[:], bucket(tx, entriesBucket).Get(s[:]))
	if !ok {
		return Entry{}, false
	}
	return decodeEntry(value)
}

// addEntry is the one way in. Of two entries for a key, the newer stays.
func addEntry(tx *bolt.Tx, at stamp, e Entry) (added bool, err error) {
	id := e.ID()
	if old, ok := findSlot(bucket(tx, keysBucket).Cursor(), id); ok {
		if _, whole := readEntry(tx, old); whole && old.stamp() > at {
			return false, nil
		}
		if err := deleteEntry(tx, old); err != nil {
			return false, err
		}
	}
	s := newSlot(at, id)
	entries := bucket(tx, entriesBucket)
	entries.FillPercent = 1 // new slots come last, so a page needs no room to spare
	return true, errors.Join(
		entries.Put(s[:], seal(s[:], e.encode())),
		entries.SetSequence(entries.Sequence()+1),
		bucket(tx, keysBucket).Put(id[:], s[:8]),
		index(tx, s, e),
	)
}

// deleteEntry is the one way out. An empty slot is no error.
func deleteEntry(tx *bolt.Tx, s slot) error {
	entries := bucket(tx, entriesBucket)
	if entries.Get(s[:]) == nil {
		return nil
	}
	err := errors.Join(entries.Delete(s[:]), entries.SetSequence(max(entries.Sequence(), 1)-1), unindex(tx, s))
	if current, _ := findSlot(bucket(tx, keysBucket).Cursor(), s.id()); current == s {
		err = errors.Join(err, bucket(tx, keysBucket).Delete(s[8:]))
	}
	return err
}

// eachSlot visits the slots after the given one, oldest first, with the size of
// each entry, until visit returns false. Slots out of order or out of reach
// mean damage: trusting them could make a caller loop for ever.
func eachSlot(tx *bolt.Tx, after slot, visit func(s slot, size int) bool) error {
	entries := bucket(tx, entriesBucket)
	cursor := entries.Cursor()
	for key, value := cursor.Seek(append(after[:], 0)); key != nil; key, value = cursor.Next() {
		if len(key) != len(after) || string(key) <= string(after[:]) || entries.Get(key) == nil {
			return damage("entries are out of order")
		}
		if after = slot(key); !visit(after, len(value)) {
			break
		}
	}
	return nil
}
