package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"seekd/cache/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a store with records 1 to n.
func open(t *testing.T, n int) *store.Store {
	s := store.Open(store.Options{Path: filepath.Join(t.TempDir(), "test.db")})
	t.Cleanup(func() { s.Close() })
	must(t, s.Update(func(tx *store.Tx) {
		for i := 1; i <= n; i++ {
			tx.Add(key(i, i), value(i))
		}
	}))
	return s
}

func key(id, second int) store.Key {
	return store.NewKey(time.Unix(int64(second), 0), store.ID{byte(id), byte(id >> 8)})
}

func value(n int) []byte { return bytes.Repeat(fmt.Appendf(nil, "<%d>", n), 1000) }

// seconds returns the timestamps of the records, once it has checked every way of reaching them.
func seconds(t *testing.T, s *store.Store) (all []int) {
	t.Helper()
	must(t, s.View(func(tx *store.Tx) {
		var backward []int
		for k := range tx.Before(store.LastKey()) {
			backward = slices.Insert(backward, 0, int(k.Time().Unix()))
		}
		for k := range tx.After(store.Key{}) {
			all = append(all, int(k.Time().Unix()))
			if found, _ := tx.Find(k.ID()); found != k || !bytes.Equal(tx.Record(k, nil), value(all[len(all)-1])) {
				t.Errorf("the record of %v is wrong", k.Time())
			}
		}
		if !slices.Equal(all, backward) || tx.Count() != len(all) {
			t.Errorf("forward %v, backward %v, count %d", all, backward, tx.Count())
		}
	}))
	return all
}

func TestThereIsOneRecordForEachID(t *testing.T) {
	s := open(t, 3)
	must(t, s.Update(func(tx *store.Tx) {
		tx.Add(key(1, 9), value(9))
		tx.Remove(key(1, 1)) // replaced already
		tx.Remove(key(2, 2))
	}))
	if got := seconds(t, s); !slices.Equal(got, []int{3, 9}) {
		t.Errorf("got %v", got)
	}
}

func TestCallersPanicIsNotDamage(t *testing.T) {
	s := open(t, 2)
	for _, run := range []func(func(*store.Tx)) error{s.View, s.Update} {
		func() {
			defer func() {
				if p := recover(); p != "a bug" {
					t.Errorf("recovered %v", p)
				}
			}()
			_ = run(func(tx *store.Tx) {
				for range tx.After(store.Key{}) {
					panic("a bug")
				}
			})
		}()
	}
	must(t, s.Update(func(tx *store.Tx) { tx.Add(key(3, 3), value(3)) }))
	if _, err := os.Stat(s.Path() + store.AsideSuffix); err == nil || len(seconds(t, s)) != 3 {
		t.Error("the file was set aside")
	}
}

func TestValueThatCannotBeReadBackIsRefused(t *testing.T) {
	s := open(t, 1)
	put := func(size int) error {
		return s.Update(func(tx *store.Tx) { tx.Put(store.State, []byte("k"), make([]byte, size)) })
	}
	must(t, put(store.MaxValueSize))
	if err := put(store.MaxValueSize + 1); !errors.Is(err, store.ErrTooLarge) || s.Err() != nil {
		t.Errorf("got %v; the store says %v", err, s.Err())
	}
	must(t, s.Compact(t.Context(), nil))
	must(t, s.View(func(tx *store.Tx) {
		if size := len(tx.Get(store.State, []byte("k"))); size != store.MaxValueSize {
			t.Errorf("the value has %d bytes", size)
		}
	}))
}

// The writes are made from within the compaction, so it would hang if they had to wait.
// They also outgrow the file's mapping, which bbolt renews only when no read is open.
func TestWritesAndReadsGoOnDuringACompaction(t *testing.T) {
	const n = 1000
	s, steps := open(t, n), 0
	must(t, s.Compact(t.Context(), func(int64) {
		steps++
		if steps > 4 {
			return
		}
		must(t, s.Update(func(tx *store.Tx) {
			tx.Remove(key(steps, steps))     // copied already
			tx.Remove(key(n-steps, n-steps)) // yet to be copied
			for i := range 200 {
				id := n + 200*steps + i
				tx.Add(key(id, id), value(id))
			}
		}))
		seconds(t, s)
	}))
	if got := seconds(t, s); steps < 4 || len(got) != n-8+800 || got[0] != 5 {
		t.Errorf("%d records from %d, after %d steps", len(got), got[0], steps)
	}
}

func TestCompactionDoesNotBringBackADeletedFile(t *testing.T) {
	s := open(t, 2)
	if err := s.Compact(t.Context(), func(int64) { os.Remove(s.Path()) }); err == nil {
		t.Error("it succeeded")
	}
	must(t, s.Reopen())
	if got := seconds(t, s); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestSuspectFileIsSetAsideUnopened(t *testing.T) {
	s := open(t, 2)
	must(t, s.Close())
	before, _ := os.ReadFile(s.Path())
	s = store.Open(store.Options{Path: s.Path(), CausedCrash: func() bool { return true }})
	defer s.Close()
	if aside, _ := os.ReadFile(s.Path() + store.AsideSuffix); !bytes.Equal(before, aside) || seconds(t, s) != nil {
		t.Error("want the old file set aside as it was, and a new one")
	}
}
