package mcp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seekd/socket"
)

func TestSearchStatus(t *testing.T) {
	h := connect(t, New(serve(t, map[string]http.HandlerFunc{"GET /v1/status": always(socket.Status{
		Engine: "a", Reason: "held off", Cache: socket.CacheSummary{Entries: 3}, Notes: []string{"the disk is full"},
		Engines: []socket.EngineStatus{
			{ID: "a", Configured: true, RetryAfterSeconds: 9},
			{ID: "b", Configured: true, Available: true},
			{ID: "c", Configured: true, Reason: "it said <b>"},
			{ID: "d"},
			{ID: "e"},
		},
	})}), "1"))

	h.wantText("search_status", `{}`, `Search is not available. Default engine: a (held off).
Cached searches: 3.
Engine a: rate limited, retry in 9 s.
Engine b: available.
Engine c: not available (it said \<b>).
Not set up: d, e.
Note: the disk is full`)
}

func TestEngineToolsAppearOnceConfigured(t *testing.T) {
	var configured atomic.Bool
	var asked atomic.Int32
	client := serve(t, map[string]http.HandlerFunc{"GET /v1/status": route(func(struct{}) any {
		asked.Add(1)
		return socket.Status{Engines: []socket.EngineStatus{{ID: "files", Configured: configured.Load()}}}
	})})
	start := func() host {
		s := New(client, "1")
		s.waiting = []toolSet{{"files", func(s *Server) {
			addTool(s, tool{name: "files_read", schema: `{"type": "object"}`},
				func(context.Context, struct{}) (string, error) { return "read", nil })
		}}}
		return connect(t, s)
	}

	h := start()
	if n := asked.Load(); n != 0 {
		t.Errorf("the handshake asked the daemon %d times", n)
	}
	if got := h.tools(); !slices.Equal(got, []string{"search_history", "search_status", "web_search"}) {
		t.Errorf("tools = %v", got)
	}
	if _, err := h.CallTool(t.Context(), &sdk.CallToolParams{Name: "files_read"}); err == nil {
		t.Error("the tool of an engine that is not configured was called")
	}
	configured.Store(true)
	if got := h.tools(); !slices.Contains(got, "files_read") {
		t.Errorf("tools = %v", got)
	}
	start().wantText("files_read", `{}`, "read") // by a host that remembers the list
}

func TestWithoutADaemon(t *testing.T) {
	client := &socket.Client{Path: "/nonexistent/s", Start: func(context.Context) (string, error) {
		return "", errors.New("config.toml line 3 is bad")
	}}
	h := connect(t, New(client, "1"))
	if got := h.tools(); !slices.Contains(got, "web_search") {
		t.Errorf("tools = %v", got)
	}
	h.wantError("web_search", `{"query": "q"}`, "Error: config.toml line 3 is bad")
}

func TestCancellationReachesTheDaemon(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	left := make(chan struct{})
	h := connect(t, New(serve(t, map[string]http.HandlerFunc{"POST /v1/search": func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
		close(left)
	}}), "1"))

	_, err := h.CallTool(ctx, &sdk.CallToolParams{Name: "web_search", Arguments: map[string]any{"query": "q"}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
	select {
	case <-left:
	case <-time.After(callTimeout / 2):
		t.Error("the daemon still has the request")
	}
}

func TestTimeout(t *testing.T) {
	s := New(serve(t, nil), "1")
	addTool(s, tool{name: "hang", schema: `{"type": "object"}`, timeout: time.Millisecond},
		func(ctx context.Context, _ struct{}) (string, error) {
			<-ctx.Done()
			return "", ctx.Err()
		})
	connect(t, s).wantError("hang", `{}`, "Error: the daemon did not answer within 0.001 s")
}
