package plugins

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// serverName is what the hosts call seekd's MCP server.
const serverName = "seekd"

func claude() Host {
	file := servers("claude", filepath.Join(dirFrom("CLAUDE_CONFIG_DIR", home()), ".claude.json"), "mcpServers", "stdio")
	return mcpHost("claude", "Claude Code", "claude", dirFrom("CLAUDE_CONFIG_DIR", home(".claude")),
		commanded{config: file, separator: []string{"--"}})
}

func gemini() Host {
	dir := filepath.Join(dirFrom("GEMINI_CLI_HOME", home()), ".gemini")
	file := servers("gemini", filepath.Join(dir, "settings.json"), "mcpServers", "")
	return mcpHost("gemini", "Gemini CLI", "gemini", dir, commanded{config: file, breaksLinks: true})
}

func codex() Host {
	dir := dirFrom("CODEX_HOME", home(".codex"))
	return mcpHost("codex", "Codex", "codex", dir, codexConfig(filepath.Join(dir, "config.toml")))
}

func cursor() Host {
	dir := home(".cursor")
	return mcpHost("cursor", "Cursor", "cursor", dir, servers("cursor", filepath.Join(dir, "mcp.json"), "mcpServers", ""))
}

func vscode() Host {
	base, _ := os.UserConfigDir() // unlike the others, it uses ~/Library on macOS
	dir := filepath.Join(cmp.Or(base, configHome()), "Code", "User")
	return mcpHost("vscode", "VS Code", "code", dir, servers("vscode", filepath.Join(dir, "mcp.json"), "servers", "stdio"))
}

func zed() Host {
	dir := filepath.Join(configHome(), "zed")
	return mcpHost("zed", "Zed", "zed", dir, servers("zed", filepath.Join(dir, "settings.json"), "context_servers", ""))
}

func mcpHost(id, name, program, dir string, entry part) Host {
	return Host{
		ID: id, Name: name, MCP: true, program: program, dir: dir, parts: []part{entry},
		Next: "Restart " + name + ". It then has the tool web_search, from the MCP server seekd.",
	}
}

// servers is a config that lists MCP servers in the given section.
func servers(host, path, section, transport string) config {
	return config{host, path, func(binary string) []setting {
		return []setting{{section: section, key: serverName, value: server{transport, binary, []string{"mcp"}}}}
	}}
}

// A commanded config belongs to a host that has the commands mcp add and mcp
// remove. They are used wherever they lose nothing; elsewhere the file is edited.
type commanded struct {
	config
	separator   []string // before the server's command line
	breaksLinks bool     // the host replaces a link to its file with a copy
}

func (c commanded) connect(binary string) (Plan, error) {
	undo, _ := c.config.disconnect() // connect reports the same faults
	plan, err := c.config.connect(binary)
	if len(undo) > 0 {
		return plan, err // adding it again would drop what the user has added to the entry
	}
	return c.instead(plan, "add", slices.Concat(c.separator, []string{binary, "mcp"})...), err
}

func (c commanded) disconnect() (Plan, error) {
	plan, err := c.config.disconnect()
	return c.instead(plan, "remove"), err
}

// instead returns the host's command in place of a plan to edit its file.
func (c commanded) instead(plan Plan, verb string, args ...string) Plan {
	data, _ := read(c.path)
	plain := data == nil || json.Valid(data)
	if len(plan) == 0 || !onPath(c.host) || !plain || c.breaksLinks && isLink(c.path) {
		return plan
	}
	return Plan{{Command: append([]string{c.host, "mcp", verb, "--scope", "user", serverName}, args...)}}
}

// codexConfig is the path of a TOML file that only Codex's own commands change.
type codexConfig string

func (c codexConfig) connect(binary string) (Plan, error) {
	entry, err := c.entry()
	if entry["command"] == binary {
		return nil, nil
	}
	if args, _ := entry["args"].([]any); len(entry) > 2 || len(args) > 1 {
		err = errors.New("codex mcp add would drop what you have added to seekd's entry")
	}
	return c.plan(err, "add", binary, "--", binary, "mcp")
}

func (c codexConfig) disconnect() (Plan, error) {
	entry, err := c.entry()
	if entry == nil && err == nil {
		return nil, nil
	}
	return c.plan(err, "remove", "seekd")
}

// plan runs codex mcp, unless err says why not.
func (c codexConfig) plan(err error, verb, binary string, args ...string) (Plan, error) {
	if err == nil && !onPath("codex") {
		err = errors.New("codex, which edits it, is not on PATH")
	}
	if err != nil {
		return nil, &FileError{string(c), err, verb, "[mcp_servers.seekd]\ncommand = " + quote(binary) + "\nargs = [\"mcp\"]"}
	}
	return Plan{{Command: append([]string{"codex", "mcp", verb, serverName}, args...)}}, nil
}

func (c codexConfig) entry() (map[string]any, error) {
	data, err := read(string(c))
	if err != nil {
		return nil, err
	}
	var file struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	err = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return file.Servers[serverName], err
}
