package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"seekd/cmd/internal/term"
	"seekd/daemon/daemontest"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// A tour shows what seekd does. Every time is measured, and every call counted.
type tour struct {
	out    *term.Writer
	engine *searchtest.Server
	daemon *daemontest.Daemon
	delay  time.Duration // of the stand-ins
	query  string
}

func (t *tour) run(ctx context.Context) error {
	t.out.Printf("%s\n\n", t.out.Wrap(fmt.Sprintf("The daemon, cache and fastCRW adapter here are the real ones. fastCRW itself is a "+
		"stand-in, which waits %v and then searches seekd's own docs for %q.", t.delay, t.query), 0))

	rows, err := t.step(ctx, "A first search", t.query, 1)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		t.out.Printf("\nThe docs have none of those words, and an empty answer is never cached. On with \"cache\".\n\n")
		t.query = "cache"
		rows, err = t.step(ctx, "A first search", t.query, 1)
		if err != nil {
			return err
		}
	}
	for _, step := range []struct {
		title   string
		before  func() error
		query   string
		callers int
	}{
		{"The same from a second client", nil, t.query, 1},
		{"20 clients ask something new", nil, t.query + " socket", 20},
		{"The first, after a restart", t.daemon.Restart, t.query, 1},
		{"The engine says 429", t.rateLimit, t.query + " editor", 1},
		{"A miss while it says to wait", nil, t.query + " service", 1},
		{"A hit while it says to wait", nil, t.query, 1},
	} {
		if step.before != nil {
			err = step.before()
		}
		if err == nil {
			_, err = t.step(ctx, step.title, step.query, step.callers)
		}
		if err != nil {
			return err
		}
	}

	t.out.Printf("\nWhat the first search found:\n\n")
	for i, row := range rows {
		t.out.Printf("%d. %s\n   %s\n", i+1, t.out.Paint(term.Bold, row.Title), t.out.Paint(term.Cyan, row.URL))
		if row.Snippet != "" {
			t.out.Printf("   %s\n", t.out.Wrap(row.Snippet, 3))
		}
	}
	if err := t.readPages(ctx); err != nil {
		return err
	}
	t.out.Printf("\nFor a real search: go install ./cmd/seekd && seekd setup\n")
	return nil
}

func (t *tour) rateLimit() error {
	t.engine.Respond(searchtest.RateLimited(30 * time.Second))
	return nil
}

// step has so many new clients search at once, prints how that went, and returns the rows.
func (t *tour) step(ctx context.Context, title, query string, callers int) (search.Results, error) {
	replies, errs := make([]*socket.Reply, callers), make([]error, callers)
	callsBefore, began := t.engine.Calls(), time.Now()
	var wg sync.WaitGroup
	for i := range callers {
		wg.Go(func() {
			client := socket.Client{Path: t.daemon.Socket, Start: socket.NoStart}
			defer client.Close()
			replies[i], errs[i] = client.Search(ctx, socket.Request{Query: query, Limit: 3})
		})
	}
	wg.Wait()
	took := time.Since(began)

	var rows search.Results
	outcomes := map[string]int{}
	for i, err := range errs {
		if refusal, ok := errors.AsType[*socket.Error](err); ok && refusal.Code == search.RateLimited {
			outcomes[fmt.Sprintf("429, wait %d s", refusal.RetryAfterSeconds)]++
		} else if err != nil {
			return nil, err
		} else {
			outcomes[string(replies[i].Cache.Status)]++
			rows = replies[i].Data.Results
		}
	}
	var summary []string
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		if callers > 1 {
			outcome = fmt.Sprint(outcomes[outcome], " ", outcome)
		}
		summary = append(summary, outcome)
	}
	t.printStep(title, strings.Join(summary, ", "), took, t.engine.Calls()-callsBefore)
	return rows, nil
}

func (t *tour) printStep(title, outcome string, took time.Duration, calls int) {
	t.out.Printf("%-30s %s %6.1f ms  %s\n", title, t.out.Paint(term.Bold, fmt.Sprintf("%-17s", outcome)),
		took.Seconds()*1000, english.Plural(calls, "upstream call", ""))
}
