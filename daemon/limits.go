package daemon

import (
	"context"
	"math"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"seekd/search"
)

// What clients can make the daemon hold. docs/robustness.md states these.
const (
	maxConnections = 2048 // on each listener
	// maxHeld is for all bodies and replies over smallMessage together. Smaller ones
	// are bounded by the connections, so a plain hit is never refused.
	maxHeld      = 32 << 20
	smallMessage = 16 << 10
	// maxOwnerCalls is for recall, cache management and the like, each of which may
	// hold megabytes for as long as its caller likes.
	maxOwnerCalls = 64
	// patience is how long a client may keep the daemon waiting while others need
	// what it holds.
	patience = 500 * time.Millisecond
)

// connectionLimit leaves half of the process's files for engines and the cache.
func connectionLimit() int {
	var files unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &files) != nil {
		return maxConnections
	}
	return int(min(files.Cur/2, maxConnections))
}

// A quota bounds how many of something are under way.
type quota struct {
	limit int
	what  string // completes "N ..."
	taken atomic.Int64
}

// take counts one more, which release must end, or refuses at once.
func (q *quota) take() error {
	if q.taken.Add(1) > int64(q.limit) {
		q.release()
		return search.Errorf(search.Overloaded, "%d %s; try again shortly", q.limit, q.what)
	}
	return nil
}

func (q *quota) release() { q.taken.Add(-1) }

// A lobby has the clients of one listener. When it runs out of connections or
// memory, it hangs up on whoever has kept the daemon waiting longest, so that
// clients that have stalled cannot shut out those that have not.
type lobby struct {
	limit  int
	opened time.Time

	mu      sync.Mutex
	clients map[net.Conn]*client
	held    int
}

// A client is one connection.
type client struct {
	lobby *lobby
	conn  net.Conn
	held  int // bytes; changed by its own calls alone, under lobby.mu
	// awaited is since when the daemon has been waiting for the client to send or
	// to read, counted from lobby.opened, or else notAwaited.
	awaited atomic.Int64
}

const notAwaited = math.MaxInt64

type clientKey struct{}

func newLobby(limit int) *lobby {
	return &lobby{limit: limit, opened: time.Now(), clients: map[net.Conn]*client{}}
}

// admit is the server's ConnContext. While it waits for room, the server accepts
// no other connection.
func (l *lobby) admit(ctx context.Context, conn net.Conn) context.Context {
	c := &client{lobby: l, conn: conn}
	for !l.enter(c) {
		time.Sleep(time.Millisecond)
	}
	return context.WithValue(withCaller(ctx, conn), clientKey{}, c)
}

func (l *lobby) enter(c *client) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.clients) >= l.limit && !l.dropStalled(0) {
		return false
	}
	c.await()
	l.clients[c.conn] = c
	return true
}

// observe is the server's ConnState.
func (l *lobby) observe(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.clients, conn)
	}
}

// dropStalled hangs up on the client that has been awaited longest, of those that
// hold at least so much, if it has had its time. The caller holds l.mu.
func (l *lobby) dropStalled(holding int) bool {
	var stalled net.Conn
	earliest := int64(time.Since(l.opened) - patience)
	for conn, c := range l.clients {
		if since := c.awaited.Load(); since < earliest && c.held >= holding {
			stalled, earliest = conn, since
		}
	}
	if stalled == nil {
		return false
	}
	l.held -= l.clients[stalled].held
	delete(l.clients, stalled)
	go stalled.Close() // TLS tries to say goodbye first
	return true
}

// clientOf returns the client that a request came from. A request that came
// through no listener has a lobby to itself.
func clientOf(ctx context.Context) *client {
	if c, ok := ctx.Value(clientKey{}).(*client); ok {
		return c
	}
	return &client{lobby: new(lobby)}
}

// await notes that the next move is the client's, and attend that it is ours.
func (c *client) await()  { c.awaited.Store(int64(time.Since(c.lobby.opened))) }
func (c *client) attend() { c.awaited.Store(notAwaited) }

// hold makes size what the client's call holds in memory, or refuses at once.
func (c *client) hold(size int) error {
	if size <= smallMessage {
		size = 0
	}
	if size == c.held {
		return nil
	}
	l := c.lobby
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.clients[c.conn] == c { // if it has been dropped, it counts no longer
		if total := l.held - c.held + size; total <= maxHeld {
			l.held, c.held = total, size
			break
		} else if !l.dropStalled(1) {
			return search.Errorf(search.Overloaded,
				"large requests and replies already take up the %d MiB that there is for them; try again shortly", maxHeld>>20)
		}
	}
	return nil
}
