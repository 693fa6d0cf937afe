package index

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"seekd/cache/internal/store"
)

const (
	// maxSegmentSize bounds the time for which a merge holds up other writes.
	maxSegmentSize = 1 << 20
	// mergeWidth is how many small segments make a merge worthwhile.
	mergeWidth = 16
	// maxRewrite is about how many bytes one transaction rewrites or deletes by key.
	maxRewrite = 4 << 20
)

// An Index is the index of one store. The caller must not run [Index.Tidy] and
// [Index.Purge] at once; all else is safe for concurrent use.
type Index struct {
	store *store.Store
	stems func() *stemCache
	// duplicates is how many records were indexed twice as of the last purge.
	duplicates int
}

// New returns the index of s.
func New(s *store.Store) *Index {
	return &Index{store: s, stems: sync.OnceValue(func() *stemCache { return &stemCache{seed: maphash.MakeSeed()} })}
}

// An inventory is the state of the index, from which Tidy and Purge decide what to do.
type inventory struct {
	headers  []header
	surplus  int // records in the index beyond those in the store
	records  int // in the store
	damaged  bool
	obsolete bool // there are obsolete segments
}

func (x *Index) inventory() (s inventory, err error) {
	err = x.store.View(func(tx *store.Tx) {
		m := readManifest(tx, 0)
		headers, intact := m.headers(tx)
		first, _ := tx.Seek(store.Index, nil)
		s = inventory{headers, -tx.Count(), tx.Count(), !intact, isSegmentKey(first) && order.Uint64(first) < m.First}
	})
	for _, h := range s.headers {
		s.surplus += int(h.Records)
	}
	return s, err
}

// Tidy merges small segments into ones of at most maxSize bytes, and purges the
// index once an eighth of it is stale. It writes only if there is such work.
func (x *Index) Tidy(ctx context.Context, maxSize int64) error {
	s, err := x.inventory()
	if err != nil {
		return err
	}
	x.duplicates = min(x.duplicates, max(s.surplus, 0))
	if s.damaged || s.obsolete || s.surplus-x.duplicates > s.records/8+mergeWidth {
		return x.Purge(ctx)
	}
	group := mergeable(s.headers, int(min(maxSize, maxSegmentSize)))
	if len(group) == 0 {
		return nil
	}
	return x.store.Update(func(tx *store.Tx) { rewrite(tx, group) })
}

// mergeable chooses the smallest segments, and then larger ones while each is no
// larger than those before it together. So a posting is rewritten only a few times.
func mergeable(headers []header, maxSize int) []header {
	weight := func(h header) int { return max(int(h.Size), int(h.Docs)*maxSegmentSize/maxDocs) }
	small := slices.DeleteFunc(slices.Clone(headers), func(h header) bool { return weight(h) > maxSize/2 })
	if len(small) < mergeWidth {
		return nil
	}
	slices.SortStableFunc(small, func(a, b header) int { return weight(a) - weight(b) })
	n, total := 0, 0
	for n < len(small) && total+weight(small[n]) <= maxSize && (n < mergeWidth/2 || weight(small[n]) <= total) {
		n, total = n+1, total+weight(small[n])
	}
	slices.SortFunc(small[:n], func(a, b header) int { return cmp.Compare(a.Newest, b.Newest) })
	return small[:n]
}

// rewrite replaces segments with one that has only the documents of stored
// records, and returns its size. If one is damaged, a rebuild begins.
func rewrite(tx *store.Tx, group []header) (size int) {
	m := readManifest(tx, 0)
	merged, intact := &segment{}, true
	for _, h := range group {
		if h.ID < m.First || h.ID >= m.Next {
			continue // the file was replaced after the inventory was taken
		}
		intact = merged.take(tx, h) && intact
	}
	if intact {
		merged = merged.filter(tx.Has)
		merged.sort()
		size = merged.write(tx, &m)
	} else {
		m.restart()
	}
	m.write(tx)
	return size
}

// Purge deletes every trace of the records that are no longer in the store.
func (x *Index) Purge(ctx context.Context) error {
	s, err := x.inventory()
	var stale []header
	for _, h := range s.headers {
		if err != nil {
			return err
		}
		err = cmp.Or(ctx.Err(), x.store.View(func(tx *store.Tx) {
			docs := h.allDocs(tx)
			if len(docs) != int(h.Docs) || slices.ContainsFunc(docs, func(d Doc) bool { return !tx.Has(d.Key) }) {
				stale = append(stale, h)
			}
		}))
	}
	for err == nil && len(stale) > 0 {
		err = cmp.Or(ctx.Err(), x.store.Update(func(tx *store.Tx) {
			for size := 0; len(stale) > 0 && size < maxRewrite; stale = stale[1:] {
				size += rewrite(tx, stale[:1])
			}
		}))
	}
	for err == nil {
		s, err = x.inventory()
		if err != nil || !s.damaged && !s.obsolete {
			break
		}
		err = cmp.Or(ctx.Err(), x.store.Update(deleteObsolete))
	}
	x.duplicates = max(s.surplus, 0)
	return err
}

// deleteObsolete deletes some obsolete segments. A damaged header makes all obsolete.
func deleteObsolete(tx *store.Tx) {
	m := readManifest(tx, 0)
	if _, intact := m.headers(tx); !intact {
		m.restart()
	}
	key, _ := tx.Seek(store.Index, nil)
	for n := 0; n < maxRewrite/chunkSize && isSegmentKey(key) && order.Uint64(key) < m.First; n++ {
		tx.Delete(store.Index, key)
		key, _ = tx.Seek(store.Index, append(key, 0))
	}
	m.write(tx)
}
