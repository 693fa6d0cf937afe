package daemon

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// post returns the bytes of a request, with more lines in its head.
func post(path, body string, lines ...string) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: seekd\r\n%sContent-Length: %d\r\n\r\n%s",
		path, strings.Join(append(lines, ""), "\r\n"), len(body), body)
}

// A wire is a client that sends bytes as they are.
type wire struct {
	net.Conn
	t  testing.TB
	in *bufio.Reader
}

func (w *world) dial(path string) wire {
	w.t.Helper()
	conn, err := net.Dial("unix", path)
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { conn.Close() })
	return wire{conn, w.t, bufio.NewReader(conn)}
}

// keptOpen returns a connection whose next request can take the shortcut.
func (w *world) keptOpen() wire {
	c := w.dial(w.client.Path)
	c.send(post("/v1/search", `{}`))
	c.receive()
	return c
}

func (c wire) send(raw string) {
	c.t.Helper()
	if _, err := io.WriteString(c, raw); err != nil {
		c.t.Fatal(err)
	}
}

// receive returns all of a reply as text.
func (c wire) receive() string {
	c.t.Helper()
	resp, err := http.ReadResponse(c.in, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return fmt.Sprintln(resp.Proto, resp.Status, resp.Header, string(body))
}

// listen opens another socket to w's daemon, which nothing serves yet.
func (w *world) listen() net.Listener {
	w.t.Helper()
	l, err := net.Listen("unix", filepath.Join(w.dir, "other.sock"))
	if err != nil {
		w.t.Fatal(err)
	}
	return shortcutListener{l, w.daemon}
}

// idleShortcut returns both ends of a shortcut to w's daemon, with no server behind it.
func (w *world) idleShortcut() (*shortcut, wire) {
	w.t.Helper()
	l := w.listen()
	defer l.Close()
	far := w.dial(l.Addr().String())
	near, err := l.Accept()
	if err != nil {
		w.t.Fatal(err)
	}
	clients := newLobby(1)
	clients.admit(w.t.Context(), near)
	clients.observe(near, http.StateIdle)
	w.t.Cleanup(func() { clients.dropIf(anyone) })
	return near.(*shortcut), far
}

func anyone(*client) bool { return true }

const hit, miss = `{"query":"hit"}`, `{"query":"miss"}`

func TestShortcutAnswersAsTheServerDoes(t *testing.T) {
	w := newWorld(t)
	w.want("miss", hit)
	age := regexp.MustCompile(`"ageSeconds":\d+|Content-Length:\[\d+]`)
	ageless := func(reply string) string { return age.ReplaceAllString(reply, "") }
	for _, raw := range []string{
		post("/v1/search", hit),
		post("/v1/search", "\ufeff"+hit, "Content-Type: text/plain", "Connection: keep-alive"),
		post("/v1/search", `{"query":"hit","cache":"only","other":1}`),
		post("/v1/search", `{"query":" "}`),
		post("/v1/search", `{`),
		post("/v1/search", hit, socket.VariablesHeader+": CRW_API_URL=http://127.0.0.1:1"),
		post("/v1/search/batch", `{"requests":[`+strings.Repeat(hit+",", 31)+`5]}`),
	} {
		near, far := w.idleShortcut()
		go near.Read(make([]byte, 4096)) //nolint:errcheck // it ends with the connection
		server := w.dial(w.client.Path)
		server.send(raw)
		want := ageless(server.receive())
		for range 2 {
			far.send(raw)
			if got := ageless(far.receive()); got != want {
				t.Errorf("%q gives\n%.500s\nwant\n%.500s", raw, got, want)
			}
		}
	}
}

func TestShortcutLeavesTheRestToTheServer(t *testing.T) {
	w := newWorld(t)
	w.want("miss", hit)
	whole, before := post("/v1/search", hit), w.daemon.ledger.total()
	passes := func(s *shortcut, far wire, raw string, room int) {
		t.Helper()
		far.send(raw)
		_ = far.Conn.(*net.UnixConn).CloseWrite()
		p := make([]byte, room)
		if n, err := s.Read(p); string(p[:n]) != raw {
			t.Errorf("of %q, the server got %q (%v)", raw, p[:n], err)
		}
	}
	for _, raw := range []string{
		post("/v1/search", miss),
		post("/v1/search", `{"query":"hit","cache":"refresh"}`),
		post("/v1/search", `{"query":"miss","cache":"only"}`), // the shared tier may have it
		post("/v1/search/batch", `{"requests":[`+hit+`,{"query":"hit","limit":[],"tbs":"x"},`+miss+`]}`),
		post("/v1/cache/clear", `{}`),
		post("/v1/search", hit, "Connection: close"),
		post("/v1/search", hit, "Expect: 100-continue"),
		post("/v1/search", hit, "Transfer-Encoding: chunked"),
		post("/v1/search", hit, "Bad Name: x"),
		strings.Replace(whole, "1.1", "1.0", 1),
		strings.Replace(whole, "Host: seekd\r\n", "", 1),
		whole[:len(whole)-1], whole + "\r\n", whole + whole,
	} {
		s, far := w.idleShortcut()
		passes(s, far, raw, 4096)
	}

	s, far := w.idleShortcut()
	s.bufferSize = 4096
	passes(s, far, whole, 4095) // the server has the start of another request
	s, far = w.idleShortcut()
	s.client.lobby.observe(s, http.StateActive)
	passes(s, far, whole, 4096) // it is a body

	if after := w.daemon.ledger.total(); !reflect.DeepEqual(before, after) {
		t.Errorf("what was passed on was counted: %v, then %v", before, after)
	}
	w.wantCalls(1)
}

// The shortcut depends on how the server reads, which a new Go could change.
func TestServerLetsHitsTakeTheShortcut(t *testing.T) {
	w := newWorld(t)
	w.want("miss", hit)
	l := w.listen()
	var seen atomic.Int32
	server, idle := w.daemon.newServer(), make(chan struct{}, 3)
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if server.clients.observe(conn, state); state == http.StateIdle {
			idle <- struct{}{}
		}
	}
	server.Handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		seen.Add(1)
		w.daemon.serveHTTP(rw, r)
	})
	go server.Serve(l) //nolint:errcheck // it ends with Close
	defer server.Close()
	c := w.dial(l.Addr().String())
	c.send(post("/v1/search", hit+strings.Repeat(" ", 20_000))) // it reads this past its buffer
	c.receive()
	<-idle
	for range cap(idle) - 1 {
		c.send(post("/v1/search", hit))
		c.receive()
	}
	if n := seen.Load(); n != 1 {
		t.Errorf("the server saw %d hits", n)
	}
}

func TestKeptConnectionHoweverItsBytesArrive(t *testing.T) {
	w := newWorld(t)
	w.want("miss", hit)
	c := w.keptOpen()
	want := func(parts ...string) {
		t.Helper()
		for _, part := range parts {
			if got := c.receive(); !strings.Contains(got, part) {
				t.Fatalf("no %s in %.300s", part, got)
			}
		}
	}
	whole := post("/v1/search", hit)
	for cut := range len(whole) {
		c.send(whole + whole[:cut])
		want(`"status":"hit"`)
		c.send(whole[cut:])
		want(`"status":"hit"`)
	}
	c.send(post("/v1/search", miss))
	c.send(whole)
	want(`"status":"miss"`, `"status":"hit"`)
	if got, want := w.daemon.ledger.total().Engines["fastcrw"].counts(), int64(2*len(whole)+1); got.Hits != want || got.Misses != 2 {
		t.Errorf("%d hits and %d misses, want %d and 2", got.Hits, got.Misses, want)
	}
}

func TestMissAfterAHitSeesItsClientLeave(t *testing.T) {
	w := newWorld(t)
	w.want("miss", hit)
	c := w.keptOpen()
	c.send(post("/v1/search", hit))
	c.receive()
	w.hold()
	c.send(post("/v1/search", miss))
	w.awaitWaiters(1)
	c.Close()
	w.awaitWaiters(0)
}

// largeHits returns a batch whose reply is more than a socket holds.
func (w *world) largeHits() string {
	w.engine.Respond(func(rw http.ResponseWriter, _ *http.Request, q search.Query) {
		rows := searchtest.Rows(q)
		for i := range rows {
			rows[i].Snippet = strings.Repeat("s", 4000)
		}
		searchtest.WriteRows(rw, rows)
	})
	w.want("miss", hit)
	return post("/v1/search/batch", `{"requests":[`+strings.Join(slices.Repeat([]string{hit}, socket.MaxBatchSize), ",")+`]}`)
}

func TestShortcutCanBeDroppedWhileItsClientStalls(t *testing.T) {
	w := newWorld(t)
	batch := w.largeHits()
	s, far := w.idleShortcut()
	far.send(batch)
	go func() {
		_, _ = far.in.Peek(1)
		s.client.lobby.dropIf(anyone)
	}()
	if n, err := s.Read(make([]byte, 4096)); n != 0 || !errors.Is(err, io.EOF) {
		t.Errorf("the server got %d bytes, %v", n, err)
	}
}

// FuzzParseSearch checks that what the shortcut takes for a search, the server
// would have given to its handler just so, with the connection left open.
func FuzzParseSearch(f *testing.F) {
	for _, line := range []string{
		"A: b", "a: b\r\n c", "A : b", "Host: other", "Expect: x", "Connection: close", "Content-Length: 15",
		"Transfer-Encoding: chunked", "Connection: x close", "Connection: Keep-Alive", "Pragma: no-cache", "Trailer: A", "A: \x00",
	} {
		f.Add([]byte(post("/v1/search", hit, line)))
	}
	f.Add([]byte(strings.Replace(post("/v1/search/batch", ""), "seekd", "a b", 1)))
	describe := func(r *http.Request) string {
		body, err := io.ReadAll(r.Body)
		return fmt.Sprintf("%s %s %q %q %v", r.Method, r.URL, r.Header, body, err)
	}
	w := prepareWorld(f)
	l, err := net.Listen("unix", w.client.Path)
	if err != nil {
		f.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { fmt.Fprint(rw, describe(r)) })}
	go server.Serve(l) //nolint:errcheck // it ends with Close
	defer server.Close()
	f.Fuzz(func(t *testing.T, raw []byte) {
		r, ok := parseSearch(bufio.NewReader(nil), raw)
		if !ok {
			return
		}
		w.t = t
		c, want := w.dial(w.client.Path), describe(r)
		for range 2 {
			c.send(string(raw))
			if got := c.receive(); !strings.HasSuffix(got, " "+want+"\n") {
				t.Errorf("the server has\n%s\nand the shortcut\n%s", got, want)
			}
		}
	})
	w.t = f
}
