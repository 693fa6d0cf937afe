package anytxt

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"seekd/search"
	"seekd/search/anytxt/anytxttest"
)

func TestCallsNeverOverlap(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, anytxttest.Legacy, anytxttest.File{Path: write(t, dir+"/a.txt", "signed"), Text: "signed"})
	leaving, leave := context.WithCancel(t.Context())
	var inProgress atomic.Int32
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if inProgress.Add(1) > 1 {
			t.Error("two calls overlap")
		}
		leave()
		time.Sleep(time.Millisecond) // room for another call to arrive
		inProgress.Add(-1)
		s.ServeHTTP(w, r)
	}))
	defer front.Close()
	client := func() *Client {
		c, _ := NewClient(search.Config{URL: front.URL})
		return c
	}

	// The call of a caller that has left still counts.
	_, _ = client().Find(leaving, Query{Pattern: "signed", Folder: dir})
	errs := make([]error, 3)
	var wg sync.WaitGroup
	wg.Go(func() { _, errs[0] = client().Find(t.Context(), Query{Pattern: "signed", Folder: dir}) })
	wg.Go(func() { _, _, errs[1] = client().Fragments(t.Context(), "15000000000000000001", "signed", false) })
	wg.Go(func() { _, errs[2] = client().Sync(t.Context(), dir, "", 5, func(Progress) {}) })
	wg.Wait()
	equal(t, "errors", errs, make([]error, 3))
}

func TestUnindexedVolumeIsNamed(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, _ *anytxttest.Server, c *Client) {
		equal(t, "on that volume", find(t, c, Query{Pattern: "a", Folder: anytxttest.UnindexedVolume}).Warnings,
			[]string{`"Z:" is on a volume that AnyTXT does not index; add it in AnyTXT's settings`})
		equal(t, "elsewhere", len(find(t, c, Query{Pattern: "a"}).Warnings), 0)
	})
}

func TestCutOffPassagesAreAWarning(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, s *anytxttest.Server, c *Client) {
		s.Add(doc("a", strings.Repeat("signed\n", 9)))
		fragments, warnings, err := c.Fragments(t.Context(), "15000000000000000001", "signed", false)
		if len(fragments) != 8 || len(warnings) != 1 || !strings.Contains(warnings[0], "may have more") {
			t.Errorf("got %q, %q, %v", fragments, warnings, err)
		}
	})
}

func TestUntil(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, s *anytxttest.Server, c *Client) {
		midnight := time.Date(2026, time.March, 5, 0, 0, 0, 0, time.Local)
		s.Add(anytxttest.File{Path: docs + `\old`, Text: "a", Modified: midnight.Add(-time.Second)},
			anytxttest.File{Path: docs + `\new`, Text: "a", Modified: midnight})
		for until, want := range map[string]string{
			"2026-03-04": "old", midnight.Format(time.RFC3339): "old new", "1900-01-01": "", "2100-01-01": "old new",
		} {
			equal(t, until, names(find(t, c, Query{Pattern: "a", Until: until})), want)
		}
		_, err := c.Find(t.Context(), Query{Pattern: "a", Until: "March"})
		wantError(t, err, search.InvalidRequest, `until "March" must be a date`)
	})
}
