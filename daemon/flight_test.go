package daemon

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// together makes n searches at once, and returns a function that waits for them
// and counts their verdicts.
func (w *world) together(n int, body func(i int) string) func() map[string]int {
	var wg sync.WaitGroup
	verdicts := make([]string, n)
	for i := range n {
		wg.Go(func() { verdicts[i] = w.call(http.MethodPost, "/v1/search", body(i)).verdict() })
	}
	return func() map[string]int {
		wg.Wait()
		counts := map[string]int{}
		for _, verdict := range verdicts {
			counts[verdict]++
		}
		return counts
	}
}

func same(body string) func(int) string { return func(int) string { return body } }

func different(i int) string { return fmt.Sprintf(`{"query": "q%d"}`, i) }

func (w *world) wantVerdicts(got, want map[string]int) {
	w.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Error(diff)
	}
}

// leaver starts a search, and returns the function that abandons it.
func (w *world) leaver(query string) (leave func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	go func() { _, _ = w.client.Search(ctx, socket.Request{Query: query}) }()
	return cancel
}

func TestIdenticalMissesShareOneCall(t *testing.T) {
	w := newWorld(t)
	release := w.hold()
	verdicts := w.together(100, same(`{"query": "q"}`))
	bypassed := w.together(2, same(`{"query": "q", "cache": "bypass"}`))
	w.awaitWaiters(102)
	release()
	w.wantVerdicts(verdicts(), map[string]int{"miss": 1, "shared": 99})
	w.wantVerdicts(bypassed(), map[string]int{"bypass": 2})
	w.wantCalls(3)
}

func TestFlightThatEndedSinceTheMissIsNotRepeated(t *testing.T) {
	w := newWorld(t)
	view, _ := w.daemon.view(config.CallerEnv{})
	var l lookup
	if done := w.daemon.begin(&Call{view: view}, &l, gjson.Parse(`{"query": "q"}`)); done {
		t.Fatal("no miss")
	}
	w.want("miss", `{"query": "q"}`)
	if a, err := w.daemon.fromAfar(t.Context(), l.req); err != nil || a.status != socket.Hit {
		t.Error(a.status, err)
	}
	w.wantCalls(1)
}

func TestCallersWhoLeave(t *testing.T) {
	w := newWorld(t, "SEEKD_FASTCRW_CONCURRENCY=1")
	release := w.hold()
	leaveSent := w.leaver("sent")
	w.await("the first call", func() bool { return w.engine.Calls() == 1 })
	leaveQueued, leaveShared := w.leaver("queued"), w.leaver("shared")
	w.awaitWaiters(3)
	stayer := w.together(1, same(`{"query": "shared"}`))
	w.awaitWaiters(4)
	leaveSent()
	leaveQueued()
	leaveShared()
	w.awaitWaiters(1)
	release()

	w.wantVerdicts(stayer(), map[string]int{"shared": 1})
	w.wantCalls(2)
	w.want("hit", `{"query": "sent"}`)
	w.want("not_cached", `{"query": "queued", "cache": "only"}`)
}

func TestBurstStaysUnderFastCRWsLimiter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.engine.Limit(10)
	w.wantVerdicts(w.together(40, different)(), map[string]int{"miss": 40})
	if refused := w.engine.Refused(); refused != 0 {
		t.Errorf("%d calls were refused", refused)
	}
}

func TestHoldOffAnswersTheQueue(t *testing.T) {
	w := newWorld(t, "SEEKD_FASTCRW_CONCURRENCY=1")
	queued := make(chan struct{})
	w.engine.Respond(func(rw http.ResponseWriter, r *http.Request, q search.Query) {
		<-queued
		searchtest.RateLimited(time.Minute)(rw, r, q)
	})
	verdicts := w.together(10, different)
	w.awaitWaiters(10)
	close(queued)
	w.wantVerdicts(verdicts(), map[string]int{"rate_limited": 10})
	w.wantCalls(1)
}

func TestStoppingFinishesWhatIsInFlight(t *testing.T) {
	w := newWorld(t)
	release := w.hold()
	leave := w.leaver("left")
	verdicts := w.together(1, different)
	w.await("both calls", func() bool { return w.engine.Calls() == 2 })
	leave()
	w.call(http.MethodPost, "/v1/stop", "")
	w.await("the socket to close", func() bool {
		w.client.Close()
		_, err := w.client.Health(t.Context())
		return err != nil
	})
	release()
	w.wantVerdicts(verdicts(), map[string]int{"miss": 1})
	w.start()
	w.want("hit", `{"query": "left"}`)
}

func TestOnlyASelfStartedDaemonLeavesWhenIdle(t *testing.T) {
	for mode, leaves := range map[socket.Mode]bool{socket.SelfStarted: true, socket.Foreground: false} {
		w := prepareWorld(t)
		w.mode = mode
		w.start()
		w.call(http.MethodGet, "/health", "")
		chore := w.daemon.idleChore()
		for _, wait := range []time.Duration{0, 29 * time.Minute} {
			w.await("the request to end", func() bool { return w.daemon.begun.Load() == w.daemon.ended.Load() })
			w.move(wait)
			chore()
		}
		if !leaves {
			w.move(time.Hour)
			chore()
			w.want("miss", `{"query": "q"}`)
			continue
		}
		w.move(time.Minute)
		chore()
		if err := <-w.served; err != nil || !strings.Contains(w.log.String(), "reason=idle") {
			t.Error(err, w.log.String())
		}
	}
}
