package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"seekd/socket"
)

// BenchmarkCachedCall is one web_search that hits, from the host's line to the
// server's, in one process so that it can be profiled. The daemon sends set bytes.
func BenchmarkCachedCall(b *testing.B) {
	hit := reply(socket.CacheInfo{Status: socket.Hit, AgeSeconds: 42})
	for i := range 8 {
		r := row(fmt.Sprint("page-", i))
		r.Snippet = strings.Repeat("An embedded key/value database for Go. ", 5) + "It has transactions."
		hit.Data.Results = append(hit.Data.Results, r)
	}
	body, err := json.Marshal(hit)
	if err != nil {
		b.Fatal(err)
	}
	client := serve(b, map[string]http.HandlerFunc{"POST /v1/search": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		w.Write(body)
	}})
	near, far := net.Pipe()
	defer near.Close()
	go New(client, Options{}).Run(b.Context(), NewTransport(far, far)) //nolint:errcheck // call sees a failure

	lines, id := bufio.NewReader(near), 0
	call := func(method, params, want string) {
		id++
		fmt.Fprintf(near, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		if line, err := lines.ReadSlice('\n'); !bytes.Contains(line, []byte(want)) {
			b.Fatalf("%s %v", line, err)
		}
	}
	call("initialize", `{"protocolVersion":"2025-06-18"}`, "seekd")
	b.ReportAllocs()
	for b.Loop() {
		call("tools/call", `{"name":"web_search","arguments":{"query":"go bbolt"}}`, "PAGE-7")
	}
}
