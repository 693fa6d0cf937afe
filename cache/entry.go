package cache

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"seekd/search"
)

// An Entry is one answer of an engine.
type Entry struct {
	Key
	FetchedAt time.Time
	Took      time.Duration // the engine's time, which each hit saves
	Warnings  []string
	// Results is the rows as a reply has them, so that a hit need not encode.
	Results json.RawMessage
	Count   int // of rows

	// Age is set when an entry is read. It is never less than the time that has
	// really passed since FetchedAt, whatever was done to the clock.
	Age time.Duration
	// Ahead is set if FetchedAt is in the future: a clock is wrong.
	Ahead bool
}

// NewEntry returns the entry for an answer that was fetched at the given time.
func NewEntry(key Key, answer search.Answer, fetchedAt time.Time) (Entry, error) {
	results, err := answer.Results.MarshalJSON()
	return Entry{Key: key, FetchedAt: fetchedAt, Warnings: answer.Warnings, Results: results, Count: len(answer.Results)}, err
}

// Rows decodes e.Results.
func (e Entry) Rows() (search.Results, error) {
	var rows search.Results
	err := json.Unmarshal(e.Results, &rows)
	return rows, err
}

// encode gives e's fields as varints and counted texts, then its results.
func (e Entry) encode() []byte {
	b := e.appendTo(make([]byte, 0, 256+len(e.Results)))
	for _, n := range []int64{e.FetchedAt.UnixNano(), int64(e.Took), int64(e.Count), int64(len(e.Warnings))} {
		b = binary.AppendVarint(b, n)
	}
	return append(appendTexts(b, e.Warnings...), e.Results...)
}

// decodeEntry is the inverse of encode. The entry's Results point into data.
func decodeEntry(data []byte) (Entry, bool) {
	d := decoder{rest: data}
	key := Key{d.text(), d.text(), d.text(), d.text(), d.text(), search.Period(d.text()), int(d.number())}
	return d.entry(key)
}

// entry decodes what follows the key.
func (d *decoder) entry(key Key) (Entry, bool) {
	e := Entry{Key: key}
	e.FetchedAt, e.Took, e.Count = time.Unix(0, d.number()), time.Duration(d.number()), int(d.number())
	for n := d.number(); n > 0 && !d.failed; n-- {
		e.Warnings = append(e.Warnings, d.text())
	}
	e.Results = d.rest
	return e, !d.failed
}

type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.failed = true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) text() string {
	n := d.number()
	if n < 0 || n > int64(len(d.rest)) {
		d.failed = true
		return ""
	}
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}
