package cache

import (
	"runtime"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestOnlyBoltsOwnMemoryIsBlamed(t *testing.T) {
	b := newBench(t, 1<<20)
	block := make([]byte, 2*maxBoltBlock)
	err := b.file.Load().update(func(*bolt.Tx) error {
		if runtime.GC(); b.boltHoards() {
			t.Error("bbolt is blamed for a block of ours, because a transaction is open")
		}
		return nil
	})
	must(t, err)
	runtime.KeepAlive(block)
}

func TestValueMarkedAsABucketBlocksNoWrite(t *testing.T) {
	b := newBench(t, 1<<20)
	b.put("q")
	id := keyOf("q").ID()
	must(t, b.update(func(tx *bolt.Tx) error {
		must(t, bucket(tx, keysBucket).Delete(id[:]))
		_, err := bucket(tx, keysBucket).CreateBucket(id[:])
		return err
	}))
	if b.put("q"); !b.has("q") || b.Summary().SetAside == "" {
		t.Errorf("%+v", b.Summary())
	}
}
