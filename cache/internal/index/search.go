package index

import (
	"math"
	"slices"

	"seekd/cache/internal/store"
)

// A Hit is a document that matches a query.
type Hit struct {
	Doc
	Score float32
}

// Search returns the best limit hits among the documents that accept allows, best
// first. Among equals the newer come first, except that imported documents may be
// out of turn. Search also weighs q's words, as [Query.Score] needs.
func (x *Index) Search(q *Query, limit int, accept func(Doc) bool) (hits []Hit, err error) {
	err = x.store.View(func(tx *store.Tx) {
		s := newSearch(tx, q)
		for below, n := candidate(math.MaxUint64), limit; ; n *= 2 {
			best := s.best(n, below)
			for _, c := range best {
				if doc, ok := s.doc(tx, c); ok && len(hits) < limit && tx.Has(doc.Key) && accept(doc) {
					hits = append(hits, Hit{doc, math.Float32frombits(uint32(c >> 32))})
				}
			}
			if len(best) < n || len(hits) == limit {
				return
			}
			below = best[n-1]
		}
	})
	return hits, err
}

// Labelled returns up to limit documents that may have the label, newest first.
func (x *Index) Labelled(label string, limit int) ([]Hit, error) {
	hits, err := x.Search(&Query{terms: []uint32{termOf(label)}}, limit, func(Doc) bool { return true })
	slices.SortFunc(hits, func(a, b Hit) int { return b.Key.Compare(a.Key) })
	return hits, err
}

// A search holds the postings of a query's terms.
type search struct {
	query   *Query
	headers []header
	lists   [][maxStems][]byte // by segment and term
}

// A candidate is the bits of a score, then a segment's place in search.headers and
// a document's number. So the better, and then the newer, is the greater.
type candidate uint64

func newSearch(tx *store.Tx, q *Query) *search {
	s := &search{query: q}
	s.headers, _ = readManifest(tx, 0).headers(tx)
	s.lists = make([][maxStems][]byte, len(s.headers))
	for t, term := range q.terms {
		docs, docsWithTerm := 0, 0
		for i, h := range s.headers {
			s.lists[i][t] = h.list(tx, term)
			docs, docsWithTerm = docs+int(h.Docs), docsWithTerm+len(s.lists[i][t])/2
		}
		q.weigh(t, docsWithTerm, docs)
	}
	return s
}

// best returns the n greatest candidates that are less than below, greatest first.
func (s *search) best(n int, below candidate) []candidate {
	best, floor := make([]candidate, 0, 2*n), candidate(0)
	cut := func() {
		slices.Sort(best)
		slices.Reverse(best)
		if len(best) >= n {
			best, floor = best[:n], best[n-1]
		}
	}
	var scores [maxDocs]float32
	var counts [maxDocs]uint8
	required := uint8(s.query.required())
	for i, h := range slices.Backward(s.headers) {
		found := uint8(0)
		for t, list := range s.lists[i] {
			weights := &s.query.weights[t]
			found += uint8(min(len(list), 1))
			for ; len(list) >= 2; list = list[2:] {
				p := posting(order.Uint16(list))
				scores[p.doc()] += weights[p.fields()]
				counts[p.doc()]++
			}
		}
		for doc := int(h.Docs) - 1; doc >= 0 && found >= required; doc-- {
			c := candidate(math.Float32bits(scores[doc]))<<32 | candidate(i*maxDocs+doc)
			if c > floor && counts[doc] >= required && c < below {
				best = append(best, c)
				if len(best) == cap(best) {
					cut()
				}
			}
		}
		clear(scores[:h.Docs])
		clear(counts[:h.Docs])
	}
	cut()
	return best
}

func (s *search) doc(tx *store.Tx, c candidate) (Doc, bool) {
	h, n := s.headers[uint32(c)/maxDocs], int(uint32(c)%maxDocs)
	value := tx.Get(store.Index, h.key(docsKind, uint32(n/docsPerValue)))
	if start := n % docsPerValue * docSize; start < len(value) {
		return decodeDoc(value[start:]), true
	}
	return Doc{}, false
}
