//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"seekd/cmd/internal/rig"
	"seekd/search"
	"seekd/search/searchtest"
)

// BenchmarkMCP sets seekd mcp beside mcp-searxng, each on the same eight rows.
// "ready" is from exec to the list of tools, and "cached" is a repeated search.
// The daemon that seekd's servers share is running already, and its memory is
// reported apart.
func BenchmarkMCP(b *testing.B) {
	searxng := searchtest.NewSearXNG()
	defer searxng.Close()
	home := rig.NewHome(b)
	for _, engine := range []*searchtest.Server{searxng, home.Engine} {
		engine.Respond(func(w http.ResponseWriter, _ *http.Request, q search.Query) {
			rows := searchtest.Rows(search.Query{Text: q.Text, Limit: search.DefaultLimit})
			for i := range rows {
				rows[i].Snippet = strings.Repeat("An embedded key/value database for Go. ", 5)
			}
			engine.WriteRows(w, rows)
		})
	}
	daemon := home.Serve()

	for _, server := range []struct {
		name, tool string
		engine     *searchtest.Server
		command    func() *exec.Cmd
	}{
		{"seekd", "web_search", home.Engine, func() *exec.Cmd { return home.Command("mcp") }},
		{"mcp-searxng", "searxng_web_search", searxng, func() *exec.Cmd {
			cmd := exec.Command("mcp-searxng")
			// Under its default limits, quick "busy" replies would pass for hits.
			cmd.Env = append(home.Command().Env, "SEARXNG_URL="+searxng.URL,
				"MCP_TOOL_RATE_MAX=10000", "MCP_TOOL_RATE_WINDOW_MS=1000", "MCP_TOOL_MAX_IN_FLIGHT=256")
			return cmd
		}},
	} {
		b.Run(server.name+"/ready", func(b *testing.B) {
			for b.Loop() {
				s := startStdio(b, server.command())
				b.StopTimer()
				s.close()
				b.StartTimer()
			}
		})
		b.Run(server.name+"/cached", func(b *testing.B) {
			s := startStdio(b, server.command())
			defer s.close()
			params := fmt.Sprintf(`{"name":%q,"arguments":{"query":"go bbolt"}}`, server.tool)
			s.call("tools/call", params, "Result 8 for go bbolt")
			ready, calls := residentMB(b, s.cmd.Process.Pid), server.engine.Calls()
			var reply []byte
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				reply = s.call("tools/call", params, "Result 8 for go bbolt")
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "ns-median")
			if server.engine.Calls() != calls {
				b.Fatal("the calls were not cached")
			}
			b.ReportMetric(float64(len(reply)), "B/reply")
			b.ReportMetric(ready, "MB-first-call")
			b.ReportMetric(residentMB(b, s.cmd.Process.Pid), "MB-last-call")
			if server.engine == home.Engine {
				b.ReportMetric(residentMB(b, daemon.Pid), "MB-daemon")
			}
		})
	}
}

// A stdioServer is driven with bare lines, so that the client costs next to nothing.
type stdioServer struct {
	b   *testing.B
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

func startStdio(b *testing.B, cmd *exec.Cmd) *stdioServer {
	in, err := cmd.StdinPipe()
	if err != nil {
		b.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	s := &stdioServer{b: b, cmd: cmd, in: in, out: bufio.NewReaderSize(out, 1<<16)}
	s.call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"b","version":"1"}}`, "serverInfo")
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	s.call("tools/list", `{}`, "web_search")
	return s
}

// call returns the reply, which must hold want. It passes over notifications.
func (s *stdioServer) call(method, params, want string) []byte {
	s.id++
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", s.id, method, params)
	for {
		line, err := s.out.ReadSlice('\n')
		if err == nil && bytes.Contains(line, []byte(`"method":"notifications/`)) {
			continue
		}
		if !bytes.Contains(line, []byte(want)) {
			s.b.Fatalf("%s: %s %v", method, line, err)
		}
		return line
	}
}

func (s *stdioServer) close() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

func residentMB(b *testing.B, pid int) float64 {
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		b.Fatal(err)
	}
	kB, err := strconv.ParseFloat(string(bytes.TrimSpace(out)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return kB / 1024
}
