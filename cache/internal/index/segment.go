package index

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"

	"seekd/cache/internal/store"
)

const (
	maxDocs      = 1 << (16 - fieldBits) // in a segment
	docSize      = len(store.Key{}) + 8
	docsPerValue = 30
	// chunkSize is about how many bytes of postings share a value. A look-up copies
	// and checks a whole value, and four of them fill a page.
	chunkSize = 960

	headerKind, docsKind, postingsKind = 'a', 'd', 'p'
)

var order = binary.BigEndian

// A posting says that a term occurs in a document. The high 32 bits are the term,
// and the low 16, which are all that is stored, are the document's number and fields.
type posting uint64

func newPosting(term uint32, doc int, where Fields) posting {
	return posting(term)<<32 | posting(doc)<<fieldBits | posting(where)
}

func (p posting) term() uint32   { return uint32(p >> 32) }
func (p posting) doc() int       { return int(uint16(p) >> fieldBits) }
func (p posting) fields() Fields { return Fields(p & allFields) }

// A header describes a stored segment.
type header struct {
	ID                  uint64
	Newest              int64 // the latest timestamp of a record
	Docs, Records, Size uint32
}

func (h header) key(kind byte, n uint32) []byte {
	return order.AppendUint32(append(order.AppendUint64(make([]byte, 0, 13), h.ID), kind), n)
}

// A segment is documents and their postings, in memory.
type segment struct {
	docs     []Doc
	postings []posting
}

// sort orders the postings by term, and joins those of one term and document.
// A radix sort keeps a term's postings in order of document, and is several times
// quicker here than a comparison sort.
func (s *segment) sort() {
	const digitBits, digits = 9, 1 << 9
	from, to := s.postings, make([]posting, len(s.postings))
	for shift := 32; shift < 32+termBits; shift += digitBits {
		var starts [digits + 1]int
		for _, p := range from {
			starts[p>>shift%digits+1]++
		}
		for i := range digits {
			starts[i+1] += starts[i]
		}
		for _, p := range from {
			to[starts[p>>shift%digits]] = p
			starts[p>>shift%digits]++
		}
		from, to = to, from
	}
	s.postings = from[:0]
	for _, p := range from {
		if last := len(s.postings) - 1; last >= 0 && s.postings[last]>>fieldBits == p>>fieldBits {
			s.postings[last] |= p
		} else {
			s.postings = append(s.postings, p)
		}
	}
}

// filter returns s with only the documents of the records that keep accepts.
func (s *segment) filter(keep func(store.Key) bool) *segment {
	kept, numbers := &segment{}, make([]int, len(s.docs))
	for i, doc := range s.docs {
		numbers[i] = -1
		if keep(doc.Key) {
			numbers[i], kept.docs = len(kept.docs), append(kept.docs, doc)
		}
	}
	if len(kept.docs) == len(s.docs) {
		return s
	}
	for _, p := range s.postings {
		if n := numbers[p.doc()]; n >= 0 {
			kept.postings = append(kept.postings, newPosting(p.term(), n, p.fields()))
		}
	}
	return kept
}

// write stores a sorted segment under the next ID, and returns its size.
func (s *segment) write(tx *store.Tx, m *manifest) int {
	if len(s.docs) == 0 {
		return 0
	}
	h := header{ID: m.Next, Docs: uint32(len(s.docs))}
	m.Next++
	var value []byte
	flush := func(kind byte, n uint32) {
		tx.Put(store.Index, h.key(kind, n), value)
		h.Size, value = h.Size+uint32(len(value)), value[:0]
	}
	for i, doc := range s.docs {
		h.Newest = max(h.Newest, doc.Key.Time().UnixNano())
		if doc.Part == 0 {
			h.Records++
		}
		value = order.AppendUint32(order.AppendUint32(append(value, doc.Key[:]...), doc.Part), doc.Scope)
		if (i+1)%docsPerValue == 0 || i+1 == len(s.docs) {
			flush(docsKind, uint32(i/docsPerValue))
		}
	}
	for rest, previous := s.postings, uint32(0); len(rest) > 0; {
		term, n := rest[0].term(), 1
		for n < len(rest) && rest[n].term() == term {
			n++
		}
		if len(value) > 0 && len(value)+2*n > chunkSize {
			flush(postingsKind, previous)
		}
		if len(value) == 0 {
			previous = 0
		}
		value = appendListHead(value, term-previous, n)
		for _, p := range rest[:n] {
			value = order.AppendUint16(value, uint16(p))
		}
		rest, previous = rest[n:], term
		if len(rest) == 0 {
			flush(postingsKind, term)
		}
	}
	value, _ = binary.Append(value, order, h) // fails only for a type of variable size
	flush(headerKind, 0)
	return int(h.Size)
}

// appendListHead writes the gap to the previous term, whose lowest bit says whether
// a count follows. Most terms have one posting.
func appendListHead(b []byte, gap uint32, count int) []byte {
	if count == 1 {
		return binary.AppendUvarint(b, uint64(gap)<<1)
	}
	return binary.AppendUvarint(binary.AppendUvarint(b, uint64(gap)<<1|1), uint64(count))
}

// lists yields the terms in a chunk that has passed its checksum, each with its 16-bit postings.
func lists(chunk []byte) iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		for term := uint32(0); len(chunk) > 0; {
			head, size := binary.Uvarint(chunk)
			term, chunk = term+uint32(head>>1), chunk[size:]
			count := uint64(1)
			if head&1 != 0 {
				count, size = binary.Uvarint(chunk)
				chunk = chunk[size:]
			}
			if !yield(term, chunk[:2*count]) {
				return
			}
			chunk = chunk[2*count:]
		}
	}
}

// list returns the stored postings of a term.
func (h header) list(tx *store.Tx, term uint32) []byte {
	from := h.key(postingsKind, term)
	if key, chunk := tx.Seek(store.Index, from); bytes.HasPrefix(key, from[:9]) {
		for found, list := range lists(chunk) {
			if found == term {
				return list
			}
			if found > term {
				break
			}
		}
	}
	return nil
}

func decodeDoc(b []byte) Doc {
	return Doc{store.Key(b), order.Uint32(b[docSize-8:]), order.Uint32(b[docSize-4:])}
}

// allDocs returns the segment's documents, without any that are damaged.
func (h header) allDocs(tx *store.Tx) (docs []Doc) {
	for n := uint32(0); n*docsPerValue < h.Docs; n++ {
		for encoded := range slices.Chunk(tx.Get(store.Index, h.key(docsKind, n)), docSize) {
			docs = append(docs, decodeDoc(encoded))
		}
	}
	return docs
}

// take moves a stored segment into s, and reports whether it was undamaged.
func (s *segment) take(tx *store.Tx, h header) bool {
	first, docs, size := len(s.docs), h.allDocs(tx), 0
	s.docs, s.postings = append(s.docs, docs...), slices.Grow(s.postings, int(h.Size/2))
	prefix := order.AppendUint64(nil, h.ID)
	for key, value := tx.Seek(store.Index, prefix); len(key) > 8 && bytes.HasPrefix(key, prefix); key, value = tx.Seek(store.Index, append(key, 0)) {
		tx.Delete(store.Index, key)
		if key[8] != headerKind {
			size += len(value)
		}
		if key[8] != postingsKind {
			continue
		}
		for term, list := range lists(value) {
			for i := 0; i < len(list); i += 2 {
				p := posting(order.Uint16(list[i:]))
				s.postings = append(s.postings, newPosting(term, first+p.doc(), p.fields()))
			}
		}
	}
	return size == int(h.Size) && len(docs) == int(h.Docs)
}
