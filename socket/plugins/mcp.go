package plugins

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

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
	return mcpHost("gemini", "Gemini CLI", "gemini", dir, commanded{config: file, onlyMakes: true})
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
	separator []string // before the server's command line
	// onlyMakes says that the commands are safe only while there is no file. They write
	// it anew: in place of a link, readable by all, and with every $VARIABLE expanded.
	onlyMakes bool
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
	if !onPath(c.host) || c.onlyMakes && exists(c.path) {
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
