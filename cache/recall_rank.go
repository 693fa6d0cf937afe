package cache

import (
	"math"
	"math/bits"
	"slices"

	textmatch "seekd/search/match"
)

const (
	// maxStems is how many of a query's words count. Each costs time in every record.
	maxStems = 10
	// enoughStems is how many must match, unless that is more than half of them.
	enoughStems = 3
)

// A match says where each of a query's stems was found, in placeBits bits each.
type match uint32

func (m match) with(stem int, where places) match { return m | match(where)<<(stem*placeBits) }
func (m match) places(stem int) places            { return places(m>>(stem*placeBits)) & anywhere }

// A ranking scores entries and rows against one query. Both are scored alike, and
// an entry has all that its rows have, so an entry's score bounds its rows'.
type ranking struct {
	stems    []string
	postings []posting // of each stem

	records int                             // seen by count
	holders [maxStems]int                   // of those, how many have each stem
	weights [maxStems][anywhere + 1]float32 // by stem and places; set by weigh
}

func newRanking(query string) *ranking {
	stems := textmatch.QueryStems(query)
	if len(stems) > maxStems { // long words tend to be the rare ones
		slices.SortStableFunc(stems, func(a, b string) int { return len(b) - len(a) })
	}
	r := &ranking{stems: stems[:min(len(stems), maxStems)]}
	for _, stem := range r.stems {
		r.postings = append(r.postings, postingOf(stem))
	}
	return r
}

// count returns rec's match, and notes it for weigh.
func (r *ranking) count(rec record) (m match) {
	r.records++
	for i, p := range r.postings {
		if where := rec.find(p); where != 0 {
			m = m.with(i, where)
			r.holders[i]++
		}
	}
	return m
}

// suffices reports whether m has enough of the query to be worth showing.
func (r *ranking) suffices(m match) bool {
	const firstBits = (1<<(maxStems*placeBits) - 1) / anywhere // of each stem's places
	found := bits.OnesCount32(uint32(m|m>>1|m>>2) & firstBits)
	return found >= min((len(r.stems)+1)/2, enoughStems)
}

// weigh gives each stem its inverse document frequency, as in BM25, and a
// little more for each place. To have a word at all counts for most.
func (r *ranking) weigh() {
	bonuses := map[places]float64{inQuery: 0.3, inTitle: 0.3, inText: 0.1}
	for i := range r.stems {
		rarity := math.Log1p((float64(r.records-r.holders[i]) + 0.5) / (float64(r.holders[i]) + 0.5))
		for where := places(1); where <= anywhere; where++ {
			factor := 1.0
			for _, place := range []places{inQuery, inTitle, inText} {
				if where&place != 0 {
					factor += bonuses[place]
				}
			}
			r.weights[i][where] = float32(rarity * factor)
		}
	}
}

func (r *ranking) score(m match) (sum float32) {
	for i := range r.stems {
		sum += r.weights[i][m.places(i)]
	}
	return sum
}

// rows returns those of e's rows that match, scored, in the engine's order.
func (r *ranking) rows(e Entry) (found []Recalled) {
	rows, _ := e.Rows() // none, if they cannot be read
	ofQuery := r.match(e.Query, inQuery)
	for _, row := range rows {
		m := ofQuery
		eachText(row, func(text string, where places) { m |= r.match(text, where) })
		if r.suffices(m) {
			found = append(found, Recalled{row, e.Key, e.FetchedAt, e.Age, r.score(m)})
		}
	}
	return found
}

// match compares text itself with the stems, so no clash of hashes can pass.
func (r *ranking) match(text string, where places) (m match) {
	for word := range textmatch.Words(text) {
		for i, stem := range r.stems {
			if textmatch.HasStem(word, stem) {
				m = m.with(i, where)
			}
		}
	}
	return m
}
