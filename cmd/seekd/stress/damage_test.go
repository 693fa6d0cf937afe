package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"seekd/cmd/internal/rig"
	"seekd/search"
	"seekd/socket"
)

// A damageRig is a site with a filled cache to damage, and a service manager's habit
// of starting the daemon again.
type damageRig struct {
	*site
	queries  []string
	sound    image
	daemon   *rig.Daemon
	restarts int
	runaway  bool // the last crash was that of the memory watch
}

func newDamageRig(s *site) *damageRig {
	p := &damageRig{site: s, queries: numbered("stored", 400)}
	d := p.Serve()
	p.must(p.load(p.queries[:390]))
	p.Must("cache", "compact")
	for _, query := range p.queries[390:] { // these leave free pages
		p.want(socket.Miss, query)
	}
	d.Kill()
	var err error
	p.sound, err = os.ReadFile(p.file)
	p.must(err)
	return p
}

// begin starts a daemon on a copy of the sound file, which spoil damages.
func (p *damageRig) begin(running bool, spoil func(image) image) {
	p.t.Helper()
	p.must(os.RemoveAll(filepath.Dir(p.file)))
	p.must(os.Mkdir(filepath.Dir(p.file), 0o700))
	p.must(os.WriteFile(p.file, p.sound, 0o600))
	p.restarts = 0
	if running {
		p.daemon = p.Serve()
		p.want(socket.Hit, p.queries[0])
	}
	p.must(overwrite(p.file, p.sound, spoil(slices.Clone(p.sound))))
	if !running {
		p.daemon = p.Spawn(p.Command("serve"))
		if !p.Answers(p.daemon) {
			p.restart()
		}
	}
}

func (p *damageRig) restart() {
	p.t.Helper()
	p.restarts++
	p.runaway = strings.Contains(p.daemon.Log(), "taking memory without end")
	if p.restarts > 1 {
		p.t.Fatalf("a second crash:\n%.3000s", p.daemon.Log())
	}
	p.daemon = p.Serve()
}

// try runs step, and again if the daemon dies of it. It returns the daemon's refusal.
func (p *damageRig) try(step func() error) error {
	p.t.Helper()
	for {
		err := step()
		if errors.Is(err, context.DeadlineExceeded) {
			p.t.Fatalf("a hang:\n%s", p.daemon.Log())
		}
		if _, refused := errors.AsType[*socket.Error](err); err == nil || refused {
			return err
		}
		if p.Answers(p.daemon) {
			return err // it broke a reply off
		}
		p.restart()
	}
}

// exercise reads, copies and replaces everything in the cache, in a random order.
// Jobs may fail on a damaged file; searches may not.
func (p *damageRig) exercise(rng *rand.Rand) {
	p.t.Helper()
	steps := []func(){
		func() { p.must(p.try(func() error { return errorOf(p.cached(p.queries)) })) },
		func() {
			for _, query := range append(numbered("new", 5), p.queries[rng.IntN(len(p.queries))]) {
				p.must(p.try(func() error { return errorOf(p.search(query)) }))
			}
		},
		func() { _ = p.try(func() error { return p.load(p.queries) }) },
		func() { _ = p.try(p.checkRecall) },
		func() { _ = p.try(p.checkList) },
		func() { _ = p.try(func() error { return errorOf(p.client.Compact(p.ctx(), nil)) }) },
	}
	for _, i := range rng.Perm(len(steps)) {
		steps[i]()
	}
}

func (p *damageRig) checkRecall() error {
	reply, err := p.client.Recall(p.ctx(), socket.RecallRequest{Query: "stored page", Limit: search.MaxLimit})
	if err != nil {
		return err
	}
	for _, row := range reply.Data.Results {
		if !slices.ContainsFunc(rowsOf(row.Query), func(r search.Result) bool { return r.URL == row.URL && r.Snippet == row.Snippet }) {
			p.t.Errorf("a wrong row was recalled: %+v", row)
		}
	}
	return nil
}

func (p *damageRig) checkList() error {
	entries, err := p.client.List(p.ctx(), socket.ListRequest{Results: true})
	for _, e := range entries {
		p.checkRows(e.Query, e.Results)
	}
	return err
}

// checkStores checks that a new answer is cached.
func (p *damageRig) checkStores(query string) {
	p.t.Helper()
	p.must(p.try(func() error {
		reply, err := p.search(query)
		if err == nil && len(reply.Warnings) == 0 {
			reply, err = p.search(query)
		}
		if err == nil && reply.Cache.Status != socket.Hit {
			p.t.Errorf("answers are not stored: %q", reply.Warnings)
		}
		return err
	}))
}

// checkRecovery checks that the cache works, and reports whether it is a new one.
func (p *damageRig) checkRecovery() (setAside bool) {
	p.t.Helper()
	p.checkStores("afterwards")
	setAside = exists(p.file + ".damaged")
	if notes := p.notes(); setAside != strings.Contains(notes, "set aside") || !setAside && (notes != "" || p.restarts > 0) {
		p.t.Errorf("set aside: %v, after %d restarts; status says %q", setAside, p.restarts, notes)
	}
	return setAside
}

func errorOf[T any](_ T, err error) error { return err }

func TestDamageGivesNoWrongAnswer(t *testing.T) {
	t.Parallel()
	p, kinds := newDamageRig(newSite(t)), damages()
	outcomes := map[string]int{}
	for trial := range quickOrLong(2*len(kinds), 300) {
		rng, kind, running := random(trial), kinds[trial/2%len(kinds)], trial%2 == 1
		t.Run(fmt.Sprintf("%d %s", trial, kind.name), func(t *testing.T) {
			p.t = t
			p.begin(running, func(im image) image { return kind.spoil(im, rng) })
			defer func() { p.daemon.Kill() }()
			p.exercise(rng)
			setAside := p.checkRecovery()
			_ = p.try(func() error { return errorOf(p.client.Remove(p.ctx(), socket.Filter{Query: "stored"}, nil)) })
			p.checkStores("at last")
			outcome := "file kept"
			switch {
			case p.restarts > 0 && p.runaway:
				outcome = "restart by the memory watch"
			case p.restarts > 0:
				outcome = "restart"
			case setAside || exists(p.file+".damaged"):
				outcome = "set aside"
			}
			outcomes[kind.name+": "+outcome]++
		})
	}
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		t.Log(outcome, outcomes[outcome])
	}
}

// These are the damages that no panic ends. A look-up descends the keys by
// recursion, and a compaction walks them in a loop.
func TestEndlessDamageCostsOneRestartAtMost(t *testing.T) {
	t.Parallel()
	p := newDamageRig(newSite(t))
	lookUp := func() error { return errorOf(p.cached(p.queries)) }
	compact := func() error { return errorOf(p.client.Compact(p.ctx(), nil)) }
	for _, c := range []struct {
		name  string
		spoil func(image) image
		first func() error
		crash string
	}{
		{"endless recursion", cycle(0), lookUp, "stack overflow"},
		{"endless descent", deepCycle(), compact, "taking memory without end"},
		{"endless walk", cycle(1), compact, ""},
	} {
		p.begin(true, c.spoil)
		first := p.daemon
		_ = p.try(c.first)
		if !p.checkRecovery() || (p.restarts == 1) != (c.crash != "") || !strings.Contains(first.Log(), c.crash) {
			t.Errorf("%s: %d restarts\n%.1000s", c.name, p.restarts, first.Log())
		}
		p.daemon.Kill()
	}
}

func TestEndlessDamageToThePagesSparesTheSearches(t *testing.T) {
	t.Parallel()
	p := newDamageRig(newSite(t))
	p.begin(false, func(im image) image { return im })
	p.daemon.Kill()
	pages := filepath.Join(filepath.Dir(p.file), "pages.db")
	p.must(os.WriteFile(pages, deepCycle()(slices.Clone(p.sound)), 0o600)) // the layout is the same
	p.daemon = p.Serve()
	p.must(p.try(func() error { return errorOf(p.client.Compact(p.ctx(), nil)) }))
	p.want(socket.Hit, p.queries[0])
	if p.restarts != 1 || !exists(pages+".damaged") || !exists(p.file+".last-crash") {
		t.Errorf("%d restarts; status says %q", p.restarts, p.notes())
	}
}

func TestFileThatCannotBeSetAsideCostsOneRestart(t *testing.T) {
	t.Parallel()
	p := newDamageRig(newSite(t))
	p.begin(true, cycle(0))
	obstacle := p.file + ".damaged"
	p.must(os.Mkdir(obstacle, 0o700))
	for range 2 {
		p.must(p.try(func() error { return errorOf(p.cached(p.queries)) }))
		if warnings := p.want(socket.Miss, "new"); !strings.Contains(warnings, "cache.db.damaged") {
			t.Errorf("got %q", warnings)
		}
	}
	p.must(os.Remove(obstacle))
	if !p.checkRecovery() {
		t.Error("the file is still in use")
	}
}

func TestOnlyTheLatestBadFileIsKept(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.must(os.Mkdir(filepath.Dir(s.file), 0o700))
	for _, command := range [][]string{{"cache", "clear", "--yes"}, {"cache", "remove", "--query", "private"}} {
		var d *rig.Daemon
		for i, rubbish := range []string{"older rubbish", "newer rubbish"} {
			s.must(os.WriteFile(s.file, []byte(rubbish), 0o600))
			d = s.Serve()
			if kept, _ := os.ReadFile(s.file + ".damaged"); string(kept) != rubbish || !strings.Contains(s.Must("status"), "set aside") {
				t.Errorf("kept %q; status says %q", kept, s.notes())
			}
			if i == 0 {
				d.Kill()
			}
		}
		s.wantStored("private")
		s.Must(command...)
		if kept, _ := filepath.Glob(s.file + ".damaged*"); len(kept) > 0 || s.notes() != "" {
			t.Errorf("%s left %q; status says %q", command, kept, s.notes())
		}
		d.Kill()
	}
}

func TestNewerFormatIsLeftUntouched(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Serve().Kill()
	db, err := bolt.Open(s.file, 0o600, &bolt.Options{Timeout: time.Minute})
	s.must(err)
	s.must(db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("99")) }))
	s.must(db.Close())
	before, _ := os.ReadFile(s.file)

	s.Serve()
	for _, said := range []string{s.want(socket.Miss, "q"), s.notes(), s.Run("cache", "clear", "--yes").Stderr} {
		if !strings.Contains(said, "format 99, from a newer seekd") {
			t.Errorf("got %q", said)
		}
	}
	s.Must("stop")
	if after, _ := os.ReadFile(s.file); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}
