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

	"seekd/socket/plugins/internal/jsonc"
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
	plan, err := c.config.connect(binary)
	return c.instead(plan, "add", slices.Concat(c.separator, []string{binary, "mcp"})...), err
}

func (c commanded) disconnect() (Plan, error) {
	plan, err := c.config.disconnect()
	return c.instead(plan, "remove"), err
}

// instead puts the host's command in place of an edit that adds or removes the
// whole entry. On one that stays, the command would drop what is the user's.
func (c commanded) instead(plan Plan, verb string, args ...string) Plan {
	if !onPath(c.host) || c.breaksLinks && isLink(c.path) {
		return plan
	}
	for i, change := range plan {
		plain := change.Before == nil || json.Valid(change.Before)
		if !change.Own && plain && c.lists(change.Before) != c.lists(change.After) {
			plan[i] = Change{Command: append([]string{c.host, "mcp", verb, "--scope", "user", serverName}, args...)}
		}
	}
	return plan
}

// lists reports whether a file has any entry under seekd's name.
func (c commanded) lists(file []byte) bool {
	doc, err := jsonc.Parse(file)
	return err == nil && doc.Text([]string{c.settings("")[0].section, serverName}) != ""
}

// codexConfig is the path of a TOML file that only Codex's own commands change.
type codexConfig string

func (c codexConfig) connect(binary string) (Plan, error) {
	e, err := c.entry()
	if e.command() == binary && e.hasGoodArgs() {
		return nil, nil
	}
	byHand := FileError{Verb: "add", Snippet: codexTable(binary)}
	if e != nil {
		byHand = FileError{Verb: "change", Snippet: codexChanges(e, binary)}
		if args, _ := e["args"].([]any); !e.isOurs() || len(e) > 2 || len(args) > 1 {
			err = errors.New("codex mcp add would drop what you have written in seekd's entry")
		}
	}
	return c.plan(err, byHand, "add", serverName, "--", binary, "mcp")
}

func (c codexConfig) disconnect() (Plan, error) {
	e, err := c.entry()
	if !e.isOurs() && err == nil {
		return nil, nil
	}
	return c.plan(err, FileError{Verb: "remove", Snippet: codexTable("seekd")}, "remove", serverName)
}

// plan runs codex mcp, unless err says why not.
func (c codexConfig) plan(err error, byHand FileError, args ...string) (Plan, error) {
	if err == nil && !onPath("codex") {
		err = errors.New("codex, which edits it, is not on PATH")
	}
	if err != nil {
		byHand.Path, byHand.Err = string(c), err
		return nil, &byHand
	}
	return Plan{{Command: append([]string{"codex", "mcp"}, args...)}}, nil
}

func codexTable(binary string) string {
	return "[mcp_servers.seekd]\ncommand = " + quote(binary) + "\nargs = [\"mcp\"]"
}

// codexChanges says which lines of e must change, and to what.
func codexChanges(e entry, binary string) string {
	text := "# In the table mcp_servers.seekd, set the following, and keep its other lines."
	if e.isRemote() {
		text = "# In the table mcp_servers.seekd, put the following in place of all its lines."
	}
	if e.command() != binary {
		text += "\ncommand = " + quote(binary)
	}
	if !e.hasGoodArgs() {
		text += "\nargs = [\"mcp\"]"
	}
	return text
}

func (c codexConfig) entry() (entry, error) {
	data, err := read(string(c))
	if err != nil {
		return nil, err
	}
	var file struct {
		Servers map[string]entry `toml:"mcp_servers"`
	}
	err = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return file.Servers[serverName], err
}
