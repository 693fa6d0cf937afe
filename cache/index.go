package cache

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"net/url"
	"slices"

	bolt "go.etcd.io/bbolt"

	"seekd/search"
	textmatch "seekd/search/match"
)

// The index holds hashes and no text. It only nominates entries, which are then
// read and judged in full, so damage to it costs a miss and no more.
const (
	termsBucket    = "terms"    // slot → record
	familiesBucket = "families" // family + slot → nothing
)

// index makes the entry in s known to [Cache.Recall] and [Cache.Similar].
func index(tx *bolt.Tx, s slot, e Entry) error {
	r := newRecord(e)
	records := bucket(tx, termsBucket)
	records.FillPercent = 1 // as for the entries
	return errors.Join(
		records.Put(s[:], seal(s[:], r)),
		bucket(tx, familiesBucket).Put(r.family().key(s), nil),
	)
}

// unindex undoes index, without reading an entry that may be damaged.
func unindex(tx *bolt.Tx, s slot) (err error) {
	records := bucket(tx, termsBucket)
	if r, ok := readRecord(s[:], records.Get(s[:])); ok {
		err = bucket(tx, familiesBucket).Delete(r.family().key(s))
	}
	return errors.Join(err, records.Delete(s[:]))
}

// A record describes one entry: its family, the hash of its owner, and then its
// postings in rising order.
type record []byte

const (
	ownerOffset    = len(family{})
	postingsOffset = ownerOffset + 4
	postingSize    = 4
)

// A posting is the hash of a stem, with the places where it occurs in the low bits.
type posting uint32

// places is a set of the parts of an entry.
type places uint8

const (
	inQuery places = 1 << iota
	inTitle
	inText // the snippet or the URL

	placeBits = iota
	anywhere  = 1<<placeBits - 1
)

func postingOf(stem string) posting { return posting(hash(stem)) &^ anywhere }

func hash(text string) uint32 {
	h := fnv.New64a()
	h.Write([]byte(text))
	// FNV leaves the last byte out of the high bits, which record.find relies on.
	return uint32(h.Sum64() * 0x9e3779b97f4a7c15 >> 32)
}

func newRecord(e Entry) record {
	words := map[string]places{}
	note := func(text string, where places) {
		for word := range textmatch.Words(text) {
			words[word] |= where
		}
	}
	note(e.Query, inQuery)
	rows, _ := e.Rows() // rows that cannot be read cannot be recalled either
	for _, row := range rows {
		eachText(row, note)
	}
	postings := make([]posting, 0, len(words))
	for word, where := range words {
		postings = append(postings, postingOf(textmatch.Stem(word))|posting(where))
	}
	slices.Sort(postings)

	f := familyOf(e.Key, textmatch.ParseQuestion(e.Query))
	r := binary.LittleEndian.AppendUint32(f[:], hash(e.Owner))
	for i, p := range postings {
		if next := i + 1; next < len(postings) && postings[next]&^anywhere == p&^anywhere {
			postings[next] |= p // two forms of one word
		} else {
			r = binary.LittleEndian.AppendUint32(r, uint32(p))
		}
	}
	return r
}

// eachText visits the parts of a row that recall searches.
func eachText(row search.Result, visit func(text string, where places)) {
	visit(row.Title, inTitle)
	visit(row.Snippet, inText)
	if link, err := url.PathUnescape(row.URL); err == nil {
		visit(link, inText)
	} else {
		visit(row.URL, inText)
	}
}

func readRecord(key, sealed []byte) (record, bool) {
	r, ok := unseal(key, sealed)
	return r, ok && len(r) >= postingsOffset && len(key) == len(slot{})
}

func (r record) family() family { return family(r) }
func (r record) owner() uint32  { return binary.LittleEndian.Uint32(r[ownerOffset:]) }

// find returns the places of the stem whose posting, without places, is p.
// Hashes are spread evenly, so p's value tells roughly where it would be, and
// the posting found there tells by how much that is off.
func (r record) find(p posting) places {
	postings := r[postingsOffset:]
	n := len(postings) / postingSize
	at := func(i int) posting { return posting(binary.LittleEndian.Uint32(postings[i*postingSize:])) }
	if n == 0 {
		return 0
	}
	i := int(int64(p) * int64(n) >> 32)
	i = min(max(i+int((int64(p)-int64(at(i)))*int64(n)>>32), 0), n)
	for i > 0 && at(i-1) >= p {
		i--
	}
	for i < n && at(i) < p {
		i++
	}
	if i == n || at(i)&^anywhere != p {
		return 0
	}
	return places(at(i) & anywhere)
}
