package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
)

// An mcpServer is driven with bare lines, so that the client costs next to nothing.
type mcpServer struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
	id  int
}

// startMCP returns once the server has listed its tools.
func (in *instance) startMCP(env []string, program string, args ...string) *mcpServer {
	cmd := in.command(program, args...)
	cmd.Env = slices.Concat(env, in.env)
	m := &mcpServer{cmd: cmd, in: must(cmd.StdinPipe()), out: bufio.NewReaderSize(must(cmd.StdoutPipe()), 1<<16)}
	check(cmd.Start())
	in.atEnd(func() { end(cmd) })
	m.call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"seekd-bench","version":"1"}}`)
	must(fmt.Fprintln(m.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	m.call("tools/list", "{}")
	return m
}

// startSearXNG starts mcp-searxng with its rate limits lifted, and lets it read from loopback.
func (in *instance) startSearXNG(engineURL string) *mcpServer {
	return in.startMCP([]string{
		"SEARXNG_URL=" + engineURL, "MCP_HTTP_ALLOW_PRIVATE_URLS=true",
		"MCP_TOOL_RATE_MAX=10000", "MCP_TOOL_RATE_WINDOW_MS=1000", "MCP_TOOL_MAX_IN_FLIGHT=256",
	}, "mcp-searxng")
}

// startCRW starts crw-mcp with no browser and no pacing, and with site as its only backend.
func (in *instance) startCRW(site string) *mcpServer {
	return in.startMCP([]string{
		"CRW_LOCAL=1", "CRW_ALLOW_LOOPBACK_FOR_TESTS=1", "CRW_CRAWLER__REQUESTS_PER_SECOND=0", "CRW_RENDERER__MODE=none",
		"CRW_RENDERER__LIGHTPANDA__WS_URL=" + strings.Replace(site, "http", "ws", 1) + "/", "CRW_SEARCH__SEARCH_BACKEND_URL=" + site,
	}, "crw-mcp")
}

// tool returns a function that calls a tool. arguments has one verb, for what is asked.
func (m *mcpServer) tool(name, arguments string) func(ask string) []byte {
	return func(ask string) []byte {
		return m.call("tools/call", fmt.Sprintf(`{"name":%q,"arguments":`+arguments+"}", name, ask))
	}
}

func (m *mcpServer) call(method, params string) []byte {
	m.id++
	must(fmt.Fprintf(m.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", m.id, method, params))
	for {
		if line := must(m.out.ReadBytes('\n')); !bytes.Contains(line, []byte(`"method":"notifications/`)) {
			return line
		}
	}
}
