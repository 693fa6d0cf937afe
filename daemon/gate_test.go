package daemon

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"seekd/search"
)

// drive sends n calls through g at once, in a synctest bubble. It returns when
// each was sent, and when each of the rest was refused.
func drive(t *testing.T, g *gate, p pace, n int, connect, latency func() time.Duration) (sent, refused []time.Duration) {
	began := time.Now()
	var mu sync.Mutex
	var wg sync.WaitGroup
	note := func(list *[]time.Duration) {
		mu.Lock()
		defer mu.Unlock()
		*list = append(*list, time.Since(began))
	}
	for range n {
		connecting, answering := connect(), latency()
		wg.Go(func() {
			pass, err := g.enter(t.Context(), p)
			if err != nil {
				note(&refused)
				return
			}
			time.Sleep(connecting)
			note(&sent)
			pass.sent()
			time.Sleep(answering)
			pass.done(search.Answer{}, nil, answering)
		})
		synctest.Wait()
	}
	wg.Wait()
	slices.Sort(sent)
	return sent, refused
}

func takes(d time.Duration) func() time.Duration { return func() time.Duration { return d } }

func TestNoSecondHasMoreStartsThanTheRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(d time.Duration) func() time.Duration {
		return func() time.Duration { return time.Duration(random.Int64N(int64(d))) }
	}
	for _, rate := range []int{1, 3, 10, 50} {
		synctest.Test(t, func(t *testing.T) {
			sent, _ := drive(t, newGate("e", "E", time.Now), pace{rate: float64(rate)}, 4*rate, upTo(1500*time.Millisecond), upTo(5*time.Second))
			if len(sent) != 4*rate {
				t.Errorf("rate %d: %d were sent", rate, len(sent))
			}
			for i := rate; i < len(sent); i++ {
				if gap := sent[i] - sent[i-rate]; gap <= time.Second {
					t.Errorf("rate %d: %d starts within %v", rate, rate+1, gap)
				}
			}
		})
	}
}

func TestLongQueueIsRefusedAtOnce(t *testing.T) {
	for rate, admitted := range map[float64]int{10: 100, 1: 10, 0.5: 5, 0: 150} {
		synctest.Test(t, func(t *testing.T) {
			sent, refused := drive(t, newGate("e", "E", time.Now), pace{rate: rate}, 150, takes(0), takes(time.Second))
			if len(sent) != admitted || slices.Max(sent) > maxQueueWait || slices.Max(append(refused, 0)) != 0 {
				t.Errorf("rate %v: sent %v, refused %v", rate, sent, refused)
			}
		})
	}
}

func TestConcurrency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, p := newGate("e", "E", time.Now), pace{concurrency: 2}
		// Nothing is known of the engine yet, so the last ones learn only by waiting.
		sent, refused := drive(t, g, p, 10, takes(0), takes(4*time.Second))
		if want := []time.Duration{0, 0, 4e9, 4e9, 8e9, 8e9}; !slices.Equal(sent, want) || slices.Max(refused) > maxQueueWait+time.Second {
			t.Errorf("sent %v, refused %v", sent, refused)
		}
		if sent, refused = drive(t, g, p, 10, takes(0), takes(4*time.Second)); len(sent) != 6 || slices.Max(refused) != 0 {
			t.Errorf("the second time: sent %v, refused %v", sent, refused)
		}
	})
}

func TestEnginesOwnRateOverridesOnlyTheDefault(t *testing.T) {
	for adaptive, last := range map[bool]time.Duration{true: 0, false: 3300 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			g, p := newGate("e", "E", time.Now), pace{rate: 1, adaptive: adaptive}
			pass, _ := g.enter(t.Context(), p)
			pass.done(search.Answer{Rate: 20}, nil, 0)
			if sent, _ := drive(t, g, p, 3, takes(0), takes(0)); sent[2].Round(time.Millisecond) != last {
				t.Errorf("adaptive %v: sent %v", adaptive, sent)
			}
		})
	}
}
