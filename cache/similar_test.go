package cache

import (
	"testing"

	"seekd/search"
)

func anyEntry(Entry) bool { return true }

func TestSimilarNeedsTheRestOfTheKey(t *testing.T) {
	b := newBench(t, 16<<20)
	const stored = "convert json to yaml in python"
	b.put(stored, "something else")
	for name, tt := range map[string]struct {
		change func(*Key)
		rows   int
	}{
		"same limit":   {func(*Key) {}, 8},
		"lower limit":  {func(k *Key) { k.Limit = 3 }, 3},
		"same words":   {func(k *Key) { k.Query, k.Limit = stored, 3 }, 3},
		"higher limit": {func(k *Key) { k.Limit = 9 }, 0},
		"direction":    {func(k *Key) { k.Query = "convert yaml to json in python" }, 0},
		"engine":       {func(k *Key) { k.Engine = "tavily" }, 0},
		"namespace":    {func(k *Key) { k.Namespace = Namespace("other") }, 0},
		"owner":        {func(k *Key) { k.Owner = "1000" }, 0},
		"lang":         {func(k *Key) { k.Lang = "de" }, 0},
		"tbs":          {func(k *Key) { k.TBS = search.PastDay }, 0},
	} {
		key := keyOf("Python convert JSON to YAML")
		tt.change(&key)
		e, ok := b.Similar(key, anyEntry)
		rows, _ := e.Rows()
		if ok != (tt.rows > 0) || len(rows) != tt.rows || e.Count != tt.rows || ok && e.Key != keyOf(stored) {
			t.Errorf("%s: got %d rows of %+v, want %d", name, len(rows), e.Key, tt.rows)
		}
	}
}

func TestSimilarGivesTheNewestUsableEntry(t *testing.T) {
	b := newBench(t, 16<<20)
	b.put(numbered("filler", 300)...)
	b.put("k8s probes", "K8s probes", "K8s Probes")
	e, _ := b.Similar(keyOf("kubernetes probes"), func(e Entry) bool { return e.Query != "K8s Probes" })
	if e.Query != "K8s probes" {
		t.Errorf("got %q", e.Query)
	}
	// Families lie at every place in a page, and at both ends of the bucket.
	for _, query := range numbered("filler", 300) {
		if _, ok := b.Similar(keyOf("F"+query[1:]), anyEntry); !ok {
			t.Errorf("%q was not found", query)
		}
	}
}
