package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	// A call may rightly take minutes, so a long one asks every pingEvery whether
	// the daemon still runs.
	pingEvery   = 2 * time.Second
	pingTimeout = 4 * time.Second
)

// watch returns a context that ends, with the reason as its cause, if the daemon
// stops answering. The caller calls stop when the call is over.
func (c *Client) watch(ctx context.Context) (_ context.Context, stop func()) {
	if c.unwatched {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(pingEvery, func() {
		for ctx.Err() == nil {
			// One ping may time out because it was this process that was suspended.
			if path := c.dialed.Load(); path != nil && isSilent(ctx, *path) && isSilent(ctx, *path) {
				cancel(fmt.Errorf("the daemon at %s does not answer; its process, seekd serve, may be suspended or frozen: resume it or kill it", *path))
			}
			time.Sleep(pingEvery)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

func isSilent(ctx context.Context, path string) bool {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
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
