package cache

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"seekd/search"
)

// page is a row whose URL ends in name.
func page(name, title, snippet string) search.Result {
	return search.Result{URL: "https://example.org/" + name, Title: title, Snippet: snippet}
}

func (b *bench) putRows(key Key, rows ...search.Result) {
	b.t.Helper()
	b.move(time.Second)
	e, err := NewEntry(key, search.Answer{Results: rows}, b.now())
	if err == nil {
		_, err = b.Put(e)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

// wantRecall checks the names of the pages that q gives, in order.
func (b *bench) wantRecall(q RecallQuery, want string) []Recalled {
	b.t.Helper()
	if q.Limit == 0 {
		q.Limit = search.MaxLimit
	}
	rows, err := b.Recall(q)
	var names []string
	for _, row := range rows {
		names = append(names, strings.TrimPrefix(row.URL, "https://example.org/"))
	}
	if got := strings.Join(names, " "); got != want || err != nil {
		b.t.Errorf("Recall(%+v) = %q, %v; want %q", q, got, err, want)
	}
	return rows
}

func TestRecallSearchesEveryPart(t *testing.T) {
	b := newBench(t, 1<<20)
	b.putRows(keyOf("dessert"), page("p1", "Crème Brûlée", "Burnt sugar"), page("caf%C3%A9/100%25", "Tarts", "Baking pastry"))
	b.putRows(keyOf("serde 1.0.0"), page("p2", "Notes", "Written in C++."))
	b.putRows(keyOf("serde v1.0.1"), page("p3", "Notes", "Written in C#."))
	b.putRows(keyOf("数据库连接池"), page("p4", "サーバーの設定", "黒猫"), page("50%-wool", "Socks", ""))
	for text, want := range map[string]string{
		"DESSERTS": "p1 caf%C3%A9/100%25", "creme brulee": "p1", "sugar": "p1", "baked": "caf%C3%A9/100%25",
		"café": "caf%C3%A9/100%25", "wool": "50%-wool",
		"1.0.0": "p2", "1.0.1": "p3", "1.0": "", "c++": "p2", "c#": "p3", "c": "", "serde 1.0.0": "p2 p3",
		"连接": "p4 50%-wool", "ｻｰﾊﾞｰ": "p4", "猫": "p4", "白猫": "",
		"how to bake": "caf%C3%A9/100%25", "unheard": "", "?!": "",
		"sugar with two other things": "", "sugar pastry and other things": "",
	} {
		b.wantRecall(RecallQuery{Text: text}, want)
	}
}

func TestRecallRanks(t *testing.T) {
	b := newBench(t, 1<<20)
	b.putRows(keyOf("one"), page("titled", "bbolt freelist", ""), page("both", "", "the freelist of bbolt"))
	b.putRows(keyOf("two"), page("rare", "", "a freelist"))
	b.putRows(keyOf("three"), page("older", "", "bbolt"))
	b.putRows(keyOf("four"), page("first", "", "bbolt"), page("second", "", "bbolt"), page("none", "", ""))
	b.wantRecall(RecallQuery{Text: "bbolt freelist"}, "titled both rare first second older")
	b.wantRecall(RecallQuery{Text: "example freelist"}, "titled rare both") // every URL has the first word
	b.wantRecall(RecallQuery{Text: "bbolt freelist", Limit: 2}, "titled both")
	b.wantRecall(RecallQuery{Text: "bbolt freelist", Limit: 3, OnePerSearch: true}, "titled rare first")
}

func TestRecallGivesEachURLOnceWithItsBestSearch(t *testing.T) {
	b := newBench(t, 1<<20)
	b.putRows(keyOf("bbolt"), page("a", "", "bbolt"))
	fetched := b.now()
	b.putRows(keyOf("embedded stores"), page("a", "", "bbolt"), page("b", "", "bbolt"))
	b.move(20 * 24 * time.Hour)
	rows := b.wantRecall(RecallQuery{Text: "bbolt"}, "a b")
	if got := rows[0]; got.Key != keyOf("bbolt") || !got.FetchedAt.Equal(fetched) || got.Age != b.now().Sub(fetched) {
		t.Errorf("the first row is %+v", got)
	}
}

func TestRecallKeepsOwnersApart(t *testing.T) {
	b := newBench(t, 1<<20)
	b.putRows(keyOf("shared"), page("shared", "", "secret"))
	for _, owner := range []string{"1000", "1001"} {
		key := keyOf("secret")
		key.Owner = owner
		b.putRows(key, page(owner, "", ""))
	}
	b.wantRecall(RecallQuery{Text: "secret", Owner: "1000"}, "1000 shared")
	b.wantRecall(RecallQuery{Text: "secret"}, "shared")
}

func TestWhatIsGoneIsNotRecalled(t *testing.T) {
	for name, lose := range map[string]func(*bench) error{
		"replaced": func(b *bench) error { _, err := b.Put(b.entry("k8s probes")); return err },
		"too old":  func(b *bench) error { b.move(31 * 24 * time.Hour); return b.Summary().Trouble },
		"evicted":  func(b *bench) error { b.put(numbered("filler", 400)...); return b.Maintain(b.t.Context()) },
		"cleared":  func(b *bench) error { return b.Clear() },
		"removed": func(b *bench) error {
			_, err := b.Remove(b.t.Context(), func(Entry) bool { return true })
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, 1<<20)
			b.putRows(keyOf("k8s probes"), page("a", "liveness", ""))
			if err := b.Compact(t.Context(), nil); err != nil {
				t.Fatal(err)
			}
			b.reopen(func() {})
			b.wantRecall(RecallQuery{Text: "liveness"}, "a")
			if err := lose(b); err != nil {
				t.Fatal(err)
			}
			b.wantRecall(RecallQuery{Text: "liveness"}, "")
			if e, ok := b.Similar(keyOf("kubernetes probes"), anyEntry); ok && strings.Contains(string(e.Results), "liveness") {
				t.Error("it still answers a rewording")
			}
			entries := b.Summary().Entries
			_ = b.view(func(tx *bolt.Tx) error {
				for _, name := range []string{termsBucket, familiesBucket} {
					if n := bucket(tx, name).Stats().KeyN; n != entries {
						t.Errorf("%s has %d records for %d entries", name, n, entries)
					}
				}
				return nil
			})
		})
	}
}

// TestAWrongIndexGivesNoWrongAnswer files another user's entry and an unrelated
// one under a first entry's hashes, as damage or a clash of hashes could.
func TestAWrongIndexGivesNoWrongAnswer(t *testing.T) {
	b := newBench(t, 1<<20)
	private := keyOf("k8s probes")
	private.Owner = "1000"
	b.putRows(private, page("private", "", ""))
	b.putRows(keyOf("unrelated"), page("unrelated", "", ""))
	err := b.update(func(tx *bolt.Tx) error {
		return eachSlot(tx, slot{}, func(s slot, _ int) bool { return index(tx, s, b.entry("k8s probes")) == nil })
	})
	if err != nil {
		t.Fatal(err)
	}
	if n := len(b.relatives(newRecord(b.entry("k8s probes")).family())); n != 2 {
		t.Fatalf("%d entries were misfiled, want 2", n)
	}
	b.wantRecall(RecallQuery{Text: "probes"}, "")
	if e, ok := b.Similar(keyOf("kubernetes probes"), anyEntry); ok {
		t.Errorf("%+v answered", e.Key)
	}
}

func TestADamagedRecordIsAMiss(t *testing.T) {
	b := newBench(t, 1<<20)
	b.putRows(keyOf("bbolt one"), page("a", "", ""))
	b.putRows(keyOf("bbolt two"), page("b", "", ""))
	err := b.update(func(tx *bolt.Tx) error {
		s, _ := findSlot(bucket(tx, keysBucket).Cursor(), keyOf("bbolt one").ID())
		return bucket(tx, termsBucket).Put(s[:], []byte("short"))
	})
	if err != nil {
		t.Fatal(err)
	}
	b.wantRecall(RecallQuery{Text: "bbolt"}, "b")
	b.putRows(keyOf("bbolt one"), page("c", "", ""))
	b.wantRecall(RecallQuery{Text: "bbolt"}, "c b")
}

// TestRecallAgreesWithReadingEverything checks the index, and the rule by which
// a recall stops early, against scoring every row of every entry.
func TestRecallAgreesWithReadingEverything(t *testing.T) {
	b := newBench(t, 16<<20)
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int) (text string) {
		for range n {
			text += fmt.Sprintf("w%d ", random.IntN(1+random.IntN(150)))
		}
		return text
	}
	var entries []Entry
	for i := range 100 {
		var rows search.Results
		for range 4 {
			rows = append(rows, page(fmt.Sprint(random.IntN(200)), words(2), words(8)))
		}
		e, _ := NewEntry(keyOf(words(2)+fmt.Sprint("q", i)), search.Answer{Results: rows}, b.now().Add(-time.Duration(i)*time.Second))
		e.Age = time.Duration(i) * time.Second
		entries = append(entries, e)
	}
	if _, err := b.Put(entries...); err != nil {
		t.Fatal(err)
	}
	scores := func(rows []Recalled) (all []float32) {
		for _, row := range rows {
			all = append(all, row.score)
		}
		return all
	}
	for range 20 {
		q := RecallQuery{Text: words(1 + random.IntN(20)), Limit: 1 + random.IntN(20)}
		r := newRanking(q.Text)
		for _, e := range entries {
			r.count(newRecord(e))
		}
		r.weigh()
		var all []Recalled
		for _, e := range entries {
			all = append(all, r.rows(e)...)
		}
		got, err := b.Recall(q)
		if want := scores(q.best(all)); err != nil || len(want) == 0 || !slices.Equal(scores(got), want) {
			t.Errorf("Recall(%+v) has the scores %v, %v; want %v", q, scores(got), err, want)
		}
	}
}

// TestRecordIsFormat1 fails if files written so far would no longer be searchable.
func TestRecordIsFormat1(t *testing.T) {
	e, _ := NewEntry(keyOf("Parsing"), search.Answer{Results: search.Results{{URL: "x", Title: "parses 猫"}}}, time.Time{})
	if got, want := fmt.Sprintf("%x", newRecord(e)), "bfcd2f409ad42da7c992bbf82a627208434a4fb344e983c5"; got != want {
		t.Errorf("the record is %s, want %s", got, want)
	}
}
