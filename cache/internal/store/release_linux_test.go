package store_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"seekd/cache/internal/store"
)

func TestLargeRecordsDoNotStayResident(t *testing.T) {
	const records, size = 12, 2 << 20
	s, large := open(t, 0), bytes.Repeat([]byte("x"), size)
	for i := 1; i <= records; i++ {
		must(t, s.Update(func(tx *store.Tx) { tx.Add(key(i, i), large) }))
	}
	must(t, s.View(func(tx *store.Tx) {
		for i := 1; i <= records; i++ {
			if !bytes.Equal(tx.Record(key(i, i), nil), large) {
				t.Errorf("record %d has changed", i)
			}
		}
	}))
	maps, err := os.ReadFile("/proc/self/smaps")
	must(t, err)
	_, mapping, _ := strings.Cut(string(maps), s.Path()+"\n")
	_, rss, _ := strings.Cut(mapping, "Rss:")
	var kilobytes int
	_, err = fmt.Sscan(rss, &kilobytes)
	if err != nil || kilobytes<<10 > 2*size {
		t.Errorf("%d kB of the file are resident (%v)", kilobytes, err)
	}
}
