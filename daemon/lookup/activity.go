package lookup

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"seekd/daemon/caller"
	"seekd/daemon/usage"
	"seekd/search"
	"seekd/socket"
)

// A logLine is a request's line in the activity log. It is written once: by the call
// that the request began, if there is one, or else when the request ends.
type logLine struct {
	socket.Activity
	began   time.Time
	written *atomic.Bool // shared with the flight, which may outlive the request; nil on a hit
}

// setLogLine records who asked for what. The request's text must be left out if it is not to be stored.
func (o *Options) setLogLine(a socket.Activity) {
	if o.Caller.Role != caller.Member {
		a.Client, a.Project = o.Client, o.Project
	}
	o.line.Activity = a
}

// logEnd writes the request's line, unless a call has.
func (o *Options) logEnd(log *usage.ActivityLog, status socket.CacheStatus, empty bool, err error) {
	if o.Caller.Settings.ActivityKept() == 0 || o.line.written != nil && o.line.written.Load() {
		return
	}
	a := o.line.Activity
	a.Outcome, a.Empty, a.Seconds = outcome(status, err), empty && err == nil, time.Since(o.line.began).Seconds()
	log.Record(o.Caller.Rules.ForLog(a))
}

// logCall notes on disk that a call is about to be sent, so that the record of it
// survives a crash. The function that it returns writes the line.
func (o *Options) logCall(log *usage.ActivityLog, engine string, leavesMachine bool) (end func(status socket.CacheStatus, result socket.Activity, err error)) {
	if o.Caller.Settings.ActivityKept() == 0 {
		return func(socket.CacheStatus, socket.Activity, error) {}
	}
	o.line.written.Store(true)
	a := o.Caller.Rules.ForLog(o.line.Activity)
	a.Engine, a.Sent = engine, leavesMachine
	write := log.Begin(a)
	return func(status socket.CacheStatus, result socket.Activity, err error) {
		a.Outcome, a.Empty, a.Cost, a.Seconds = outcome(status, err), result.Empty && err == nil, result.Cost, time.Since(o.line.began).Seconds()
		a.Sent = a.Sent && (err == nil || !search.Classify(err, search.Internal).NotSent)
		write(a)
	}
}

func outcome(status socket.CacheStatus, err error) string {
	switch {
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case err != nil:
		return string(socket.AsError(err).Code)
	}
	return string(status)
}
