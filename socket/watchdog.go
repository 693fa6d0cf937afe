package socket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// A call may rightly take minutes, so a long one asks at this interval whether
// the daemon still runs. A ping has two intervals to be answered.
const defaultPingInterval = 2 * time.Second

// watch returns a context that ends, with the reason as its cause, if the daemon
// stops answering. The caller calls stop when the call is over.
func (c *Client) watch(ctx context.Context) (_ context.Context, stop func()) {
	if c.unwatched {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	interval := cmp.Or(c.pingInterval, defaultPingInterval)
	timer := time.AfterFunc(interval, func() {
		for ctx.Err() == nil {
			// Two pings must time out, since the first may have met a suspension of this process.
			if path := c.dialed.Load(); path != nil && isSilent(ctx, *path, 2*interval) && isSilent(ctx, *path, 2*interval) {
				cancel(fmt.Errorf("the daemon at %s does not answer; its process, seekd serve, may be suspended or frozen: resume it or kill it", *path))
			}
			time.Sleep(interval)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

func isSilent(ctx context.Context, path string, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	client := Client{Path: path, Start: NoStart, unwatched: true}
	defer client.Close()
	_, err := client.Health(ctx)
	return errors.Is(err, context.DeadlineExceeded)
}

// A watchedBody is a reply whose call is watched until it is closed.
type watchedBody struct {
	io.ReadCloser
	stop func()
}

func (b watchedBody) Close() error {
	defer b.stop()
	return b.ReadCloser.Close()
}
