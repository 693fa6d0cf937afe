package cache

import (
	"bytes"
	"crypto/sha256"

	bolt "go.etcd.io/bbolt"

	textmatch "seekd/search/match"
)

// maxRelatives bounds the entries that one look-up of a rewording reads.
const maxRelatives = 32

// A family is the hash that an entry's key shares with the keys of all its
// rewordings, whatever their limits.
type family [8]byte

func familyOf(k Key, q textmatch.Question) family {
	k.Query, k.Limit = q.GroupKey(), 0
	sum := sha256.Sum256(k.appendTo(nil))
	return family(sum[:])
}

func (f family) key(s slot) []byte { return append(f[:], s[:]...) }

// Similar returns the newest entry that can stand in for key's and that usable
// accepts: its query is key's or a rewording of it, its limit is no lower, and
// the rest of its key is the same. It is returned with its own Key, and at most
// key.Limit rows.
func (c *Cache) Similar(key Key, usable func(Entry) bool) (Entry, bool) {
	question := textmatch.ParseQuestion(key.Query)
	for _, e := range c.relatives(familyOf(key, question)) {
		wanted := key
		wanted.Query, wanted.Limit = e.Query, e.Limit
		if e.Key == wanted && e.Limit >= key.Limit && question.Same(textmatch.ParseQuestion(e.Query)) &&
			usable(e) && e.cut(key.Limit) == nil {
			return e, true
		}
	}
	return Entry{}, false
}

// relatives returns the newest entries that the index has under f, newest first.
func (c *Cache) relatives(f family) (entries []Entry) {
	_ = c.view(func(tx *bolt.Tx) error { // without a file there are none
		cursor := bucket(tx, familiesBucket).Cursor()
		cursor.Seek(f.key(slot{0xff})) // no stamp is so late
		for range maxRelatives {
			key, _ := cursor.Prev()
			s, ok := bytes.CutPrefix(key, f[:])
			if !ok || len(s) != len(slot{}) {
				break
			}
			if e, ok := c.load(tx, slot(s)); ok {
				entries = append(entries, e)
			}
		}
		return nil
	})
	return entries
}

// cut drops the rows past limit.
func (e *Entry) cut(limit int) error {
	if e.Count <= limit {
		return nil
	}
	rows, err := e.Rows()
	if err != nil {
		return err
	}
	rows = rows[:min(limit, len(rows))]
	e.Count = len(rows)
	e.Results, err = rows.MarshalJSON()
	return err
}
