package daemon

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"seekd/socket"
)

const (
	lingerTimeout = 2 * time.Second // for the rest of a request that was refused
	choresEvery   = time.Second
)

// Why a daemon leaves, other than for its context.
var (
	errAsked = errors.New("asked to stop")
	errIdle  = errors.New("idle")
	errMoved = errors.New("the setting socket has changed, and clients will start a daemon there")
)

// Serve answers on l until ctx ends, a client asks it to stop, or a self-started
// daemon has been idle. Then it finishes what is in flight and closes the cache.
func (d *Daemon) Serve(ctx context.Context, l net.Listener) error {
	ctx, d.stop = context.WithCancelCause(ctx)
	d.socketPath = l.Addr().String()
	defer d.leaveTier()
	server := d.newServer()
	// Whoever runs the daemon by hand is there to be told. Any other serves its socket.
	if _, err := d.followTCP(); err != nil && d.options.Mode == socket.Foreground {
		d.stop(err)
		return errors.Join(err, d.cache.Close())
	}
	var failure error
	var running sync.WaitGroup
	running.Go(func() {
		if err := server.Serve(shortcutListener{l, d}); !errors.Is(err, http.ErrServerClosed) {
			failure = err
			d.stop(err)
		}
	})
	running.Go(func() { every(ctx, choresEvery, d.socketChore(l), d.idleChore(), d.tcpChore()) })
	running.Go(func() { d.ledger.keep(ctx) })
	running.Go(func() { every(ctx, choresEvery, d.ledger.collect, d.cacheChore(ctx)) })
	d.log.Info("serving", "socket", d.socketPath, "version", d.options.Version, "mode", d.options.Mode,
		"engine", d.currentViews().own.settings.DefaultEngine, "cache", d.cache.Path())

	<-ctx.Done()
	d.log.Info("stopping", "reason", context.Cause(ctx))
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), socket.DrainTimeout)
	defer cancel()
	d.tcp.end(drain)
	server.stop(drain)
	d.tcp.running.Wait()
	d.flights.land(drain)
	running.Wait()
	d.ledger.save()
	return errors.Join(failure, d.cache.Close())
}

// every runs chores at once, and then at each interval until ctx ends.
func every(ctx context.Context, interval time.Duration, chores ...func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		for _, chore := range chores {
			chore()
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// socketChore binds the socket again if it was deleted, and makes way for a
// daemon at another.
func (d *Daemon) socketChore(l net.Listener) func() {
	own, ok := l.(*socket.Listener)
	report := d.troubleLog("the socket")
	setting := d.currentViews().own.settings.Socket
	return func() {
		if !ok {
			return // it is the service manager's
		}
		if d.options.Mode == socket.SelfStarted && d.currentViews().own.settings.Socket != setting {
			d.stop(errMoved)
			return
		}
		repaired, err := own.Repair()
		if errors.Is(err, socket.ErrRunning) {
			d.stop(err)
		} else if report(err); repaired {
			d.log.Warn("the socket was deleted, and has been bound again")
		}
	}
}

// idleChore stops a self-started daemon that nobody has used for a while.
func (d *Daemon) idleChore() func() {
	var seen uint64
	since := d.now()
	return func() {
		limit := d.currentViews().own.settings.IdleExit
		// A caller over TCP could not start it again.
		if begun := d.begun.Load(); begun != seen || begun != d.ended.Load() || d.tcp.isOpen() {
			seen, since = begun, d.now()
		} else if d.options.Mode == socket.SelfStarted && limit > 0 && d.now().Sub(since) >= limit {
			d.stop(errIdle)
		}
	}
}

func (d *Daemon) cacheChore(ctx context.Context) func() {
	report := d.troubleLog("the cache")
	return func() {
		if err := d.cache.Maintain(ctx); ctx.Err() == nil {
			report(err)
		}
	}
}

// troubleLog returns a function that logs an error only when it changes.
func (d *Daemon) troubleLog(subject string) func(error) {
	var last string
	return func(err error) {
		if err == nil && last != "" {
			last = ""
			d.log.Info(subject + " works again")
		} else if err != nil && err.Error() != last {
			last = err.Error()
			d.log.Warn("trouble with "+subject, "error", err)
		}
	}
}

func (d *Daemon) serveStop(c *Call) error {
	d.stop(errAsked)
	return c.Reply(map[string]any{"success": true, "pid": os.Getpid()})
}
