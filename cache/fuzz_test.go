package cache

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"seekd/search"
	textmatch "seekd/search/match"
)

func FuzzDecodeEntry(f *testing.F) {
	f.Add(Entry{Key: keyOf("go bbolt"), FetchedAt: time.Unix(1e9, 0), Warnings: []string{"a", ""}, Results: []byte("[]")}.encode())
	f.Add(bytes.Repeat([]byte{0xff}, 20))
	f.Fuzz(func(t *testing.T, data []byte) {
		e, ok := decodeEntry(data)
		if !ok {
			return
		}
		if again, ok := decodeEntry(e.encode()); !ok || !cmp.Equal(e, again) {
			t.Errorf("%+v is read back as %+v", e, again)
		}
	})
}

// FuzzRecord checks that a record has each word of its entry, and that no bytes
// that pass for a record send a look-up out of them.
func FuzzRecord(f *testing.F) {
	f.Add("go bbolt", "Freelists, and the pages on them", []byte("0123456789abcdefghijk"))
	f.Fuzz(func(t *testing.T, query, title string, noise []byte) {
		var s slot
		e, _ := NewEntry(keyOf(query), search.Answer{Results: search.Results{{Title: title}}}, time.Time{})
		r := newRecord(e)
		spoilt, readable := readRecord(s[:], seal(s[:], slices.Clone(noise)))
		for word := range textmatch.Words(query) {
			p := postingOf(textmatch.Stem(word))
			if r.find(p)&inQuery == 0 {
				t.Errorf("%q is not found", word)
			}
			if readable {
				spoilt.find(p)
			}
		}
	})
}
