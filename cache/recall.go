package cache

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"seekd/search"
)

const (
	// maxNominees bounds the entries that one recall reads.
	maxNominees = 128
	// minShare of the best row's score keeps out rows that have only the
	// query's commonest words.
	minShare = 0.25
)

// A RecallQuery asks for cached rows.
type RecallQuery struct {
	Text  string
	Limit int
	// Owner sees the entries that are anyone's, and their own.
	Owner string
	// OnePerSearch gives only the best row of each cached query.
	OnePerSearch bool
}

// Recalled is a row and the search that found it.
type Recalled struct {
	search.Result
	Key       Key
	FetchedAt time.Time
	Age       time.Duration

	score float32
}

// Recall returns the rows that best match q, one for each URL, from entries of
// any age within the bounds. Of equal rows, the newer comes first, and then the
// one that the engine ranked higher.
//
// It reads every entry's record, which takes no memory between calls and keeps
// a store to one more page. Then it reads entries, the most promising first,
// until none is left that could better the rows found.
func (c *Cache) Recall(q RecallQuery) (rows []Recalled, err error) {
	r := newRanking(q.Text)
	if len(r.stems) == 0 || q.Limit < 1 {
		return nil, nil
	}
	err = c.view(func(tx *bolt.Tx) error {
		nominees, err := c.nominate(tx, r, q.Owner)
		for _, n := range nominees {
			if len(rows) == q.Limit && n.score <= rows[q.Limit-1].score || len(rows) > 0 && n.score < minShare*rows[0].score {
				break
			}
			if e, ok := c.load(tx, *n.slot); ok && (e.Owner == "" || e.Owner == q.Owner) {
				rows = q.best(append(rows, r.rows(e)...))
			}
		}
		return err
	})
	return rows, err
}

// A nominee is an entry whose record matches. None of its rows can beat its score.
type nominee struct {
	slot  *slot // good until the transaction ends
	match match
	score float32
}

// nominate weighs r's stems by how rare they are in what owner may see, and
// returns the best entries, best and then newest first.
func (c *Cache) nominate(tx *bolt.Tx, r *ranking, owner string) ([]nominee, error) {
	all := make([]nominee, 0, min(bucket(tx, entriesBucket).Sequence(), 1<<17)) // the count may be damaged
	_, now := c.clock.now()
	previous := newSlot(max(now-stamp(c.bounds.Load().Keep), 0), ID{})
	anyone, mine := hash(""), hash(owner)
	cursor := bucket(tx, termsBucket).Cursor()
	for key, value := cursor.Seek(previous[:]); key != nil; key, value = cursor.Next() {
		if len(key) != len(previous) || bytes.Compare(key, previous[:]) <= 0 {
			return nil, damage("the index is out of order") // going on might never end
		}
		previous = slot(key)
		if rec, ok := readRecord(key, value); ok && (rec.owner() == anyone || rec.owner() == mine) {
			if m := r.count(rec); r.suffices(m) {
				all = append(all, nominee{slot: (*slot)(key), match: m})
			}
		}
	}
	r.weigh()

	best := make([]nominee, 0, maxNominees+1)
	for _, n := range slices.Backward(all) {
		n.score = r.score(n.match)
		i := len(best)
		for i > 0 && best[i-1].score < n.score {
			i--
		}
		if i < maxNominees {
			best = slices.Insert(best, i, n)[:min(len(best)+1, maxNominees)]
		}
	}
	return best, nil
}

// best ranks rows, and returns the first good ones that repeat no earlier one.
func (q RecallQuery) best(rows []Recalled) []Recalled {
	slices.SortStableFunc(rows, func(a, b Recalled) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.Age, b.Age))
	})
	kept := rows[:0]
	for _, row := range rows {
		repeats := func(k Recalled) bool { return k.URL == row.URL || q.OnePerSearch && k.Key.Query == row.Key.Query }
		if len(kept) < q.Limit && row.score >= minShare*rows[0].score && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, row)
		}
	}
	return kept
}
