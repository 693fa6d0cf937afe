package mcp

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"
)

func TestBadLinesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":9,"method":"ping"}`
	const pong, invalid = `{"jsonrpc":"2.0","id":9,"result":{}}`, `"code":-32600`
	for _, c := range []struct{ name, version, line, want string }{
		{"not JSON", "2025-06-18", "hello", `{"error":{"code":-32700,"message":"parse error: the line is not JSON"},"id":null,"jsonrpc":"2.0"}`},
		{"cut short", "2025-06-18", ping[:20], `"code":-32700`},
		{"two on a line", "2025-06-18", ping + ping, `"code":-32700`},
		{"white space", "2025-06-18", "\n\ufeff " + ping + " \r", pong},
		{"no version", "2025-06-18", `{"id":9,"method":"ping"}`, `"id":9`},
		{"null", "2025-06-18", "null", invalid},
		{"too long", "2025-06-18", `"` + strings.Repeat("x", 2*maxLineSize) + `"`, invalid},
		{"batch", "2025-06-18", "[" + ping + "]", invalid},
		{"batch, unknown version", "1999-01-01", "[" + ping + "]", invalid},
		{"batch, older version", "2025-03-26", "[" + ping + "]", "[" + pong + "]"},
		{"empty batch", "2025-03-26", "[]", invalid},
		{"bad batch", "2025-03-26", "[1]", invalid},
		{"repeated id", "2025-03-26", "[" + ping + "," + ping + "]", invalid},
	} {
		t.Run(c.name, func(t *testing.T) {
			near, far := net.Pipe()
			defer near.Close()
			server := New(serve(t, nil), Options{})
			go func() {
				_ = server.Run(t.Context(), NewTransport(far, far)) // the exchange below sees a failure
				far.Close()
			}()
			replies := bufio.NewReader(near)
			exchange := func(line, want string) {
				t.Helper()
				fmt.Fprintln(near, line)
				if reply, err := replies.ReadString('\n'); !strings.Contains(reply, want) {
					t.Fatalf("got %q (%v), want %s", reply, err, want)
				}
			}
			exchange(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"`+c.version+`"}}`, "seekd")
			exchange(c.line, c.want)
			exchange(strings.Replace(ping, "9", "10", 1), `"id":10,"result":{}`)
		})
	}
}
