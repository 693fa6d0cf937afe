package main

import (
	"cmp"
	"context"
	"time"

	"seekd/cmd/internal/launch"
	"seekd/search"
	"seekd/socket"
)

// A feeder sends queries in rounds so small that the daemon need not refuse any,
// and other sessions still get their turn at the engine.
type feeder struct {
	client   *socket.Client
	launcher *launch.Launcher
	request  socket.Request // but for its query
	size     int            // of a round: what the engine takes in a second, and at once
	patience float64        // the longest wait, in seconds, that pacing alone can ask for
}

func (a *app) newFeeder(ctx context.Context, req socket.Request) (*feeder, error) {
	client, launcher, err := a.dial(ctx)
	if err != nil {
		return nil, err
	}
	status, err := client.Status(ctx)
	if err != nil {
		return nil, err
	}
	f := &feeder{client: client, launcher: launcher, request: req, size: socket.MaxBatchSize, patience: 10}
	for _, engine := range status.Engines {
		if engine.ID != cmp.Or(req.Engine, status.Engine) {
			continue
		}
		if engine.Rate > 0 {
			f.size = min(f.size, max(int(engine.Rate), 1))
			f.patience += 2 / engine.Rate
		}
		if engine.Concurrency > 0 {
			f.size = min(f.size, engine.Concurrency)
		}
	}
	return f, nil
}

// feed answers one round. Searches that the daemon did not send, because their
// turn was too far off, are offered again when it says. One that the engine
// refused never is.
func (f *feeder) feed(ctx context.Context, round []batchLine) ([]socket.Outcome, error) {
	outcomes, err := f.send(ctx, round)
	if err != nil {
		return nil, err
	}
	for {
		var places []int
		var again []batchLine
		var wait int
		for i, outcome := range outcomes {
			if f.tooEarly(outcome.Err) {
				places, again = append(places, i), append(again, round[i])
				wait = max(wait, outcome.Err.RetryAfterSeconds)
			}
		}
		if len(again) == 0 {
			return outcomes, nil
		}
		select {
		case <-time.After(time.Duration(wait) * time.Second):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		later, err := f.send(ctx, again)
		if err != nil {
			return nil, err
		}
		for i, place := range places {
			outcomes[place] = later[i]
		}
	}
}

func (f *feeder) tooEarly(e *socket.Error) bool {
	return e != nil && e.Code == search.RateLimited && e.UpstreamStatus == 0 &&
		e.RetryAfterSeconds > 0 && float64(e.RetryAfterSeconds) <= f.patience
}

func (f *feeder) send(ctx context.Context, lines []batchLine) ([]socket.Outcome, error) {
	reqs := make([]socket.Request, len(lines))
	for i, line := range lines {
		reqs[i] = f.request
		reqs[i].Query = line.Query
	}
	return f.client.Batch(ctx, reqs)
}
