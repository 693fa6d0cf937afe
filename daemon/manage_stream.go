package daemon

import (
	"bufio"
	"iter"
	"net/http"
	"sync/atomic"
	"time"

	"seekd/cache"
	"seekd/socket"
)

const (
	jsonLines     = "application/x-ndjson"
	progressEvery = 100 * time.Millisecond
)

// streamEntries replies with a line for each entry that passes f, up to limit if
// that is not 0. head gives the line's fields, and whether the rows follow them.
func (c *Call) streamEntries(all iter.Seq2[cache.Entry, error], f filter, limit int, head func(cache.Entry) (any, bool)) error {
	c.Writer.Header().Set("Content-Type", jsonLines)
	out := bufio.NewWriterSize(c.Writer, 64<<10)
	var line []byte
	var sent int
	for e, err := range all {
		if err == nil {
			err = c.Request.Context().Err()
		}
		if err != nil && sent == 0 {
			return err
		} else if err != nil {
			panic(http.ErrAbortHandler) // so that a part is not taken for the whole
		}
		if !f.passes(e) {
			continue
		}
		fields, withRows := head(e)
		if line = appendJSON(line[:0], fields); withRows {
			line = append(line[:len(line)-len("}")], `,"results":`...)
			line = append(append(line, e.Results...), '}') // they are JSON already
		}
		line = append(line, '\n')
		_, _ = out.Write(line) // a caller who has left ends the context
		if sent++; sent == limit {
			break
		}
	}
	_ = out.Flush()
	return nil
}

// A job is long work on the cache. report does not block, however slow the caller.
type job func(report func(socket.Progress)) (socket.Cleanup, error)

// streamJob replies with the progress of work, and then its outcome.
func (c *Call) streamJob(work job) error {
	control := http.NewResponseController(c.Writer)
	c.Writer.Header().Set("Content-Type", jsonLines)
	write := func(line socket.JobLine) {
		c.Writer.Write(append(appendJSON(nil, line), '\n'))
		_ = control.Flush()
	}
	var latest atomic.Pointer[socket.Progress]
	ended, quiet := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(quiet)
		for ticks := time.Tick(progressEvery); ; {
			select {
			case <-ended:
				return
			case <-ticks:
				if p := latest.Swap(nil); p != nil {
					write(socket.JobLine{Progress: p})
				}
			}
		}
	}()
	outcome, err := func() (socket.Cleanup, error) {
		defer func() { close(ended); <-quiet }()
		return work(func(p socket.Progress) { latest.Store(&p) })
	}()
	if err != nil {
		write(socket.JobLine{Failure: c.describe(err)})
	} else {
		write(socket.JobLine{Done: &outcome})
	}
	return nil
}
