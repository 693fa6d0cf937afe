package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"

	"seekd/search/searchtest"
)

// mcp sets seekd mcp beside mcp-searxng. Each server has a core to itself, but
// seekd's shares that with the daemon.
func (b *bench) mcp() {
	searxng := b.standIn(searchtest.NewSearXNG())
	for _, s := range b.sites {
		ours := func() *mcpServer { return s.startMCP("web_search", nil, s.binary, "mcp") }
		theirs := func() *mcpServer {
			// Under its default limits, quick "busy" replies would pass for hits.
			return s.startMCP("searxng_web_search", []string{
				"SEARXNG_URL=" + searxng.URL, "MCP_TOOL_RATE_MAX=10000", "MCP_TOOL_RATE_WINDOW_MS=1000", "MCP_TOOL_MAX_IN_FLIGHT=256",
			}, "mcp-searxng")
		}
		ready := func(start func() *mcpServer) func() sample {
			return func() sample {
				var server *mcpServer
				defer func() { end(server.cmd) }()
				return timed(1, func() { server = start() })()
			}
		}
		starts := b.alternate(ready(ours), ready(theirs))
		s.compare("`seekd mcp`: ready", lasting(starts[0].p50), "mcp-searxng", lasting(starts[1].p50), atMost(0.05))

		// mcp-searxng's cache is small, so both get the same few queries.
		few := *s
		few.entries = 50
		filled := func(server *mcpServer) *mcpServer {
			for i := range few.entries {
				server.search(query(i))
			}
			return server
		}
		cachedCalls := func(n int, server *mcpServer) func() sample {
			return func() sample {
				defer wantCalls(s.engine, s.engine.Calls())
				defer wantCalls(searxng, searxng.Calls())
				return few.timedOnHits(n, server.search)()
			}
		}
		newSession := func(start func() *mcpServer) func() sample {
			return func() sample {
				server := filled(start())
				defer end(server.cmd)
				return cachedCalls(100, server)()
			}
		}
		first := b.alternate(newSession(ours), newSession(theirs))
		s.compare("`seekd mcp`: a session's first 100 cached calls", lasting(first[0].p50), "mcp-searxng", lasting(first[1].p50), atMost(0.5))

		our, their := filled(ours()), filled(theirs())
		ourMemory, theirMemory := memory(our.cmd, "VmRSS"), memory(their.cmd, "VmRSS")
		later := b.alternate(cachedCalls(500, our), cachedCalls(500, their))
		s.compare("`seekd mcp`: cached calls, 500 a round in one session", lasting(later[0].p50), "mcp-searxng", lasting(later[1].p50), atMost(0.5))
		s.compare("`seekd mcp`: RSS after 50 calls", sized(ourMemory), "mcp-searxng", sized(theirMemory), atMost(1.0/6))
		end(our.cmd)
		end(their.cmd)
	}
}

// An mcpServer is driven with bare lines, so that the client costs next to nothing.
type mcpServer struct {
	cmd  *exec.Cmd
	tool string
	in   io.Writer
	out  *bufio.Reader
	id   int
}

// startMCP returns once the server has listed its tools.
func (s *site) startMCP(tool string, env []string, program ...string) *mcpServer {
	cmd := s.command("taskset", append([]string{"-c", serverCore}, program...)...)
	cmd.Env = append(cmd.Environ(), env...)
	m := &mcpServer{cmd: cmd, tool: tool, in: must(cmd.StdinPipe()), out: bufio.NewReaderSize(must(cmd.StdoutPipe()), 1<<16)}
	check(cmd.Start())
	s.atEnd(func() { end(cmd) })
	m.call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"seekd-bench","version":"1"}}`)
	must(fmt.Fprintln(m.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	contain(m.call("tools/list", "{}"), tool)
	return m
}

func (m *mcpServer) search(text string) []byte {
	return m.call("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{"query":%q}}`, m.tool, text))
}

// call returns the reply, which is good until the next call.
func (m *mcpServer) call(method, params string) []byte {
	m.id++
	must(fmt.Fprintf(m.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", m.id, method, params))
	for {
		if line := must(m.out.ReadSlice('\n')); !bytes.Contains(line, []byte(`"method":"notifications/`)) {
			return line
		}
	}
}
