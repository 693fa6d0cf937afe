package mcp

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seekd/socket"
)

// serve puts a scripted daemon on a real socket. It can say what the real one
// never would, which the tests of cmd/seekd cover.
func serve(t testing.TB, routes map[string]http.HandlerFunc) *socket.Client {
	t.Helper()
	dir, err := os.MkdirTemp("", "mcp") // t.TempDir is too long for a socket on macOS
	if err != nil {
		t.Fatal(err)
	}
	client := &socket.Client{Path: filepath.Join(dir, "s"), Start: socket.NoStart}
	listener, err := net.Listen("unix", client.Path)
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	for route, handler := range routes {
		mux.Handle(route, handler)
	}
	server := &http.Server{Handler: mux}
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	t.Cleanup(func() {
		server.Close()
		os.RemoveAll(dir)
	})
	return client
}

// route makes a handler of a function from a request to its reply.
func route[Request any](answer func(Request) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var req Request
		_ = json.NewDecoder(r.Body).Decode(&req) // a GET has no body
		reply := answer(req)
		if failure, ok := reply.(*socket.Error); ok {
			w.WriteHeader(failure.HTTPStatus())
		}
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func always(reply any) http.HandlerFunc {
	return route(func(struct{}) any { return reply })
}

// A host is the SDK's client, connected to a Server.
type host struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, s *Server) host {
	t.Helper()
	near, far := sdk.NewInMemoryTransports()
	ended := make(chan error)
	go func() { ended <- s.Run(context.Background(), far) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close()
		<-ended
	})
	return host{session, t}
}

func (h host) call(name, arguments string) (text string, isError bool) {
	h.t.Helper()
	result, err := h.CallTool(h.t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		h.t.Fatal(err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (h host) wantText(name, arguments, want string) {
	h.t.Helper()
	if got, isError := h.call(name, arguments); got != want || isError {
		h.t.Errorf("%s %s (isError %v):\n%s\nwant:\n%s", name, arguments, isError, got, want)
	}
}

func (h host) wantError(name, arguments, want string) {
	h.t.Helper()
	if got, isError := h.call(name, arguments); got != want || !isError {
		h.t.Errorf("%s %s (isError %v):\n%s\nwant the error:\n%s", name, arguments, isError, got, want)
	}
}

func (h host) tools() (names []string) {
	h.t.Helper()
	list, err := h.ListTools(h.t.Context(), nil)
	if err != nil {
		h.t.Fatal(err)
	}
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// declaration returns the JSON with which a tool is listed.
func (h host) declaration(name string) string {
	h.t.Helper()
	for tool, err := range h.Tools(h.t.Context(), nil) {
		if err == nil && tool.Name == name {
			data, _ := json.Marshal(tool)
			return string(data)
		}
	}
	h.t.Fatalf("%s is not listed", name)
	return ""
}
