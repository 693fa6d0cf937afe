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

// What clients can make the daemon hold. docs/dev/robustness.md states these.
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
	// Even if nobody does, it may take only so long over a request or a reply, and
	// rest only so long between them.
	stallTimeout = 30 * time.Second
	restTimeout  = 10 * time.Minute
	// stopTimeout is how much longer it may take once the daemon is stopping, which
	// every other search waits for.
	stopTimeout = 5 * time.Second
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
	lobby  *lobby
	conn   net.Conn
	caller Caller
	held   int // bytes; changed by its own calls alone, under lobby.mu
	// awaited is since when the daemon has been waiting for the client to send or
	// to read, counted from lobby.opened, or else notAwaited.
	awaited atomic.Int64
	resting atomic.Bool // between requests
	called  atomic.Bool // it has made a request
	// watch stands in for the connection's deadlines, which would have to be set
	// several times in each request.
	watch *time.Timer
}

const notAwaited = math.MaxInt64

type clientKey struct{}

func newLobby(limit int) *lobby {
	return &lobby{limit: limit, opened: time.Now(), clients: map[net.Conn]*client{}}
}

// admit is the server's ConnContext. While it waits for room, the server accepts
// no other connection.
func (l *lobby) admit(ctx context.Context, conn net.Conn) context.Context {
	c := &client{lobby: l, conn: conn, caller: callerOn(conn)}
	if s, ok := conn.(*shortcut); ok {
		s.client = c
	}
	for !l.enter(c) {
		time.Sleep(time.Millisecond)
	}
	return context.WithValue(ctx, clientKey{}, c)
}

func (l *lobby) enter(c *client) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.clients) >= l.limit && !l.dropStalled(0) {
		return false
	}
	c.await()
	l.clients[c.conn], c.watch = c, time.AfterFunc(stallTimeout, c.checkOn)
	return true
}

// checkOn hangs up on c if it has had its time, and else comes back later.
func (c *client) checkOn() {
	l, limit := c.lobby, stallTimeout
	if c.resting.Load() {
		limit = restTimeout
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch waited := c.waited(); {
	case l.clients[c.conn] != c:
	case waited >= limit:
		l.drop(c.conn)
	default:
		c.watch.Reset(min(limit-waited, stallTimeout))
	}
}

// drop hangs up on a client. The caller holds l.mu.
func (l *lobby) drop(conn net.Conn) {
	l.forget(conn)
	if s, ok := conn.(*shortcut); ok {
		conn = s.UnixConn // or a reply under way would go on
	}
	go conn.Close() // TLS tries to say goodbye first
}

// dropIf hangs up on some clients, and returns how many are left.
func (l *lobby) dropIf(unwanted func(*client) bool) (left int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for conn, c := range l.clients {
		if unwanted(c) {
			l.drop(conn)
		}
	}
	return len(l.clients)
}

func (l *lobby) forget(conn net.Conn) {
	if c, ok := l.clients[conn]; ok {
		c.watch.Stop()
		l.held -= c.held
		delete(l.clients, conn)
	}
}

// observe is the server's ConnState.
func (l *lobby) observe(conn net.Conn, state http.ConnState) {
	if s, ok := conn.(*shortcut); ok {
		s.idle = state == http.StateIdle
	}
	if state == http.StateClosed {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.forget(conn)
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
	if stalled != nil {
		l.drop(stalled)
	}
	return stalled != nil
}

// clientOf returns the client that a request came from, which admit put in its context.
func clientOf(ctx context.Context) *client { return ctx.Value(clientKey{}).(*client) }

// await notes that the next move is the client's.
func (c *client) await() { c.awaited.Store(int64(time.Since(c.lobby.opened))) }

// waited returns for how long the next move has been the client's.
func (c *client) waited() time.Duration {
	return max(time.Since(c.lobby.opened)-time.Duration(c.awaited.Load()), 0)
}

// holdsUp returns the test of whom a server that stops now should wait for no longer.
// It would not answer a first request in any case.
func holdsUp() func(*client) bool {
	stopped := time.Now()
	return func(c *client) bool { return !c.called.Load() || min(c.waited(), time.Since(stopped)) >= stopTimeout }
}

// attend notes that it is ours. A route that streams stays so, since it takes as
// long as the cache is large, and a pager may keep it waiting.
func (c *client) attend() {
	c.awaited.Store(notAwaited)
	c.resting.Store(false)
	c.called.Store(true)
}

// rest notes that a call has ended.
func (c *client) rest() {
	if c.resting.Store(true); c.awaited.Load() == notAwaited {
		c.await()
	}
}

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
