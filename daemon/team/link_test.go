package team

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// However the tier is slow, a miss waits valkey.timeout in all, and the next not at all.
func TestOutageCostsOneTimeout(t *testing.T) {
	const timeout = 90 * time.Millisecond
	for _, delay := range []time.Duration{40 * time.Millisecond, 89 * time.Millisecond, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			l := &link{tried: make(chan struct{}), broke: make(chan struct{}, 1)}
			l.state.Store(&linkState{})
			close(l.tried)
			for _, want := range []time.Duration{timeout, 0} {
				began, timeLeft := time.Now(), timeout
				for range 5 {
					ask(l, &timeLeft, func(context.Context, Tier) (bool, error) { time.Sleep(delay); return true, nil })
				}
				if took := time.Since(began); took != want {
					t.Errorf("with answers after %v, a miss waited %v, not %v", delay, took, want)
				}
			}
			time.Sleep(delay)
		})
	}
}
