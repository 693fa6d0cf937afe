package stress

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"seekd/cmd/internal/rig"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// refusal returns the daemon's error, or an empty one if err is anything else.
func refusal(err error) *socket.Error {
	if e, ok := errors.AsType[*socket.Error](err); ok {
		return e
	}
	return new(socket.Error)
}

func TestBadEngineGivesTheRightError(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Serve()
	s.wantStored("before")
	searchtest.EachFault(func(name string, respond searchtest.Responder, kind search.Kind) {
		if kind == search.Timeout && !*long {
			return // it takes the engine's 30 s
		}
		s.Engine.Respond(respond)
		calls, began := s.Engine.Calls(), time.Now()
		_, err := s.search(name)
		if e := refusal(err); e.Code != kind || e.RetryAfterSeconds != 0 || s.Engine.Calls() != calls+1 {
			t.Errorf("%s: want %s from one call, got %s from %d: %v", name, kind, e.Code, s.Engine.Calls()-calls, err)
		}
		if s.want(socket.Hit, "before"); kind == search.Timeout {
			t.Logf("%s: %s after %.1f s", name, kind, time.Since(began).Seconds())
		}
	})
	s.Engine.Respond(nil)
	s.wantStored("after")
}

// holdOffSeconds returns how long it is until the daemon sends to the engine again.
func (s *site) holdOffSeconds() (seconds int) {
	metrics, err := s.client.Stream(s.ctx(), http.MethodGet, "/metrics", nil)
	s.must(err)
	defer metrics.Close()
	text, _ := io.ReadAll(metrics)
	_, value, _ := strings.Cut(string(text), `seekd_hold_off_seconds{engine="fastcrw"} `)
	s.must(errorOf(fmt.Sscan(value, &seconds)))
	return seconds
}

func TestPauseOfYearsIsCutToMinutes(t *testing.T) {
	t.Parallel()
	for _, retryAfter := range []string{"315360000", "99999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		s := newSite(t)
		s.Serve()
		s.wantStored("before")
		s.Engine.Respond(searchtest.Reply(http.StatusTooManyRequests, "slow down", "Retry-After", retryAfter))
		if _, err := s.search("refused"); refusal(err).Code != search.RateLimited {
			t.Errorf("%s: %v", retryAfter, err)
		}
		_, err := s.search("held off")
		if e := refusal(err); e.RetryAfterSeconds < 1 || s.holdOffSeconds() > 15*60 || s.Engine.Calls() != 2 {
			t.Errorf("%s: %v, after %d calls", retryAfter, err, s.Engine.Calls())
		}
		s.want(socket.Hit, "before")
	}
}

func TestStuckEngineHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	const bound, extra = 512, 40
	other := searchtest.NewSearXNG()
	t.Cleanup(other.Close)
	s := newSite(t, "SEARXNG_URL="+other.URL)
	s.Serve()
	s.wantStored("before")
	release := s.Engine.Hold(s.t)
	var searches sync.WaitGroup
	var refused atomic.Int64
	for _, query := range numbered("stuck", bound+extra) {
		searches.Go(func() {
			if _, err := s.search(query); refusal(err).Code == search.Overloaded {
				refused.Add(1)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
	defer searches.Wait()
	defer release()
	// All of this is answered while the engine answers nothing.
	rig.Await(t, "the extra searches to be refused", func() bool { return refused.Load() == extra })
	s.want(socket.Hit, "before")
	s.must(errorOf(s.client.Search(s.ctx(), socket.Request{Query: "elsewhere", Engine: "searxng"})))
}
