package lookup_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"seekd/daemon/internal/testbed"
	"seekd/daemon/lookup"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// leaver starts a search, and returns the function that abandons it.
func leaver(w *testbed.World, query string) (leave func()) {
	ctx, cancel := context.WithCancel(w.T.Context())
	go func() { _, _ = w.Client.Search(ctx, socket.Request{Query: query}) }()
	return cancel
}

func TestIdenticalMissesShareOneCall(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	release := w.Hold()
	statuses := w.Together(100, testbed.Same(`{"query": "q"}`))
	bypassed := w.Together(2, testbed.Same(`{"query": "q", "cache": "bypass"}`))
	w.AwaitWaiters(102)
	release()
	w.WantStatuses(statuses(), map[string]int{"miss": 1, "shared": 99})
	w.WantStatuses(bypassed(), map[string]int{"bypass": 2})
	w.WantCalls(3)
}

func TestFlightThatEndedSinceTheMissIsNotRepeated(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	s := lookup.NewSearch(w.Owner())
	s.Query.Text = "q"
	if _, done, _ := w.Handler.Searches.Cached(s, nil); done {
		t.Fatal("no miss")
	}
	w.Want("miss", `{"query": "q"}`)
	if a, err := w.Handler.Searches.Fetch(t.Context(), s); err != nil || a.Status != socket.Hit {
		t.Error(a.Status, err)
	}
	w.WantCalls(1)
}

func TestCallersWhoLeave(t *testing.T) {
	t.Parallel()
	w := testbed.New(t, "SEEKD_FASTCRW_CONCURRENCY=1")
	release := w.Hold()
	leaveSent := leaver(w, "sent")
	w.Await("the first call", func() bool { return w.Engine.Calls() == 1 })
	leaveQueued, leaveShared := leaver(w, "queued"), leaver(w, "shared")
	w.AwaitWaiters(3)
	stayer := w.Together(1, testbed.Same(`{"query": "shared"}`))
	w.AwaitWaiters(4)
	leaveSent()
	leaveQueued()
	leaveShared()
	w.AwaitWaiters(1)
	release()

	w.WantStatuses(stayer(), map[string]int{"shared": 1})
	w.WantCalls(2)
	w.Await("both answers to be stored", func() bool { return w.Cache.Summary().Entries == 2 })
	w.Want("hit", `{"query": "sent"}`)
	w.Want("not_cached", `{"query": "queued", "cache": "only"}`)
}

func TestBurstStaysUnderFastCRWsLimiter(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	w.Engine.Limit(10)
	w.WantStatuses(w.Together(40, testbed.Different)(), map[string]int{"miss": 40})
	if refused := w.Engine.Refused(); refused != 0 {
		t.Errorf("%d calls were refused", refused)
	}
}

func TestHoldOffAnswersTheQueue(t *testing.T) {
	t.Parallel()
	w := testbed.New(t, "SEEKD_FASTCRW_CONCURRENCY=1")
	queued := make(chan struct{})
	w.Engine.Respond(func(rw http.ResponseWriter, r *http.Request, q search.Query) {
		<-queued
		searchtest.RateLimited(time.Minute)(rw, r, q)
	})
	statuses := w.Together(10, testbed.Different)
	w.AwaitWaiters(10)
	close(queued)
	w.WantStatuses(statuses(), map[string]int{"rate_limited": 10})
	w.WantCalls(1)
}

func TestStoppingFinishesWhatIsInFlight(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	release := w.Hold()
	leave := leaver(w, "left")
	statuses := w.Together(1, testbed.Different)
	w.Await("both calls", func() bool { return w.Engine.Calls() == 2 })
	leave()
	w.Call(http.MethodPost, "/v1/stop", "")
	w.Await("the socket to close", func() bool {
		w.Client.Close()
		_, err := w.Client.Health(t.Context())
		return err != nil
	})
	release()
	w.WantStatuses(statuses(), map[string]int{"miss": 1})
	w.Start()
	w.Want("hit", `{"query": "left"}`)
}
