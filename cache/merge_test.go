package cache

import (
	"iter"
	"slices"
	"testing"
	"time"
)

func queriesOf(t *testing.T, entries iter.Seq2[Entry, error]) (queries []string) {
	t.Helper()
	for e, err := range entries {
		if err != nil {
			t.Fatal(err)
		}
		queries = append(queries, e.Query)
	}
	return queries
}

func TestNewestGoesOnWhileEntriesAreRemoved(t *testing.T) {
	b := newBench(t, 64<<20)
	queries := numbered("q", 2*scanChunk+10)
	b.put(queries...)
	slices.Reverse(queries)
	if got := queriesOf(t, b.Newest()); !slices.Equal(got, queries) {
		t.Errorf("got %q", got)
	}
	// The place at which the next chunk begins is gone by then, with all after it.
	var got []string
	for e := range b.Newest() {
		if got = append(got, e.Query); len(got)%scanChunk == 0 {
			if _, err := b.Remove(t.Context(), func(e Entry) bool { return slices.Contains(got, e.Query) }); err != nil {
				t.Fatal(err)
			}
		}
	}
	if !slices.Equal(got, queries) {
		t.Errorf("got %q", got)
	}
}

func TestMergeDuringACompactionIsKept(t *testing.T) {
	b := newBench(t, 64<<20)
	older := b.entry("known")
	b.move(time.Hour)
	b.put("known")
	var merged Merged
	err := b.Compact(t.Context(), func(_, _ int64) {
		if merged.Stored == nil {
			merged, _ = b.Merge([]Entry{older, b.entry("new")})
		}
	})
	id := keyOf("new").ID()
	if err != nil || merged.New != 1 || !slices.Equal(merged.Stored, []ID{id}) {
		t.Fatalf("got %+v, %v", merged, err)
	}
	if got := queriesOf(t, b.WithID(id[:6])); !slices.Equal(got, []string{"new"}) {
		t.Errorf("got %q", got)
	}
	if known, _ := b.Get(keyOf("known"), nil); known.Age >= time.Hour {
		t.Errorf("the older entry won: it is %v old", known.Age)
	}
}
