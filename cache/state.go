package cache

import (
	"bytes"

	bolt "go.etcd.io/bbolt"
)

// State returns the record that was saved under name, or nil. Records are for
// the little that the daemon must remember; they outlive [Cache.Clear].
func (c *Cache) State(name string) []byte {
	return c.allState()[name]
}

// SaveState saves a record under name.
func (c *Cache) SaveState(name string, value []byte) error {
	return c.update(func(tx *bolt.Tx) error { return putState(tx, name, value) })
}

func putState(tx *bolt.Tx, name string, value []byte) error {
	return bucket(tx, stateBucket).Put([]byte(name), seal([]byte(name), bytes.Clone(value)))
}

// allState returns the records that can be read.
func (c *Cache) allState() map[string][]byte {
	state := map[string][]byte{}
	_ = c.view(func(tx *bolt.Tx) error {
		return bucket(tx, stateBucket).ForEach(func(name, sealed []byte) error {
			if value, ok := unseal(name, sealed); ok {
				state[string(name)] = bytes.Clone(value)
			}
			return nil
		})
	})
	return state
}
