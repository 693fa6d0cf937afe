package plugins

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// cursor gets no rules: mcpAllowlist in permissions.json would lock the list that
// the user keeps in the app.
func cursor() Host {
	dir := home(".cursor")
	path := filepath.Join(dir, "mcp.json")
	return mcpHost("cursor", "Cursor", "cursor", dir, config{host: "cursor", path: path, settings: serverIn("mcpServers", "")},
		byHand(func(c *Connection) {
			checkEnabled(c, get[map[string]any](peek(path), "mcpServers", serverName), path)
			tools := "web_search, search_history and search_status"
			if c.Pages {
				tools = "web_read, " + tools
			}
			c.note("In Settings, Agents, add seekd's %s to the MCP allowlist%s.", tools, toTurnOff(c, ", and turn off", "Web Search", "Web Fetch"))
		}))
}

// vscode has a file for each profile of each edition. It runs a tool that is marked
// read-only without asking, and seekd mcp marks only the search tools so.
func vscode() Host {
	base, _ := os.UserConfigDir() // unlike the others, it uses ~/Library on macOS
	var users []string
	for _, edition := range []string{"Code", "Code - Insiders", "VSCodium"} {
		users = append(users, filepath.Join(cmp.Or(base, configHome()), edition, "User"))
	}
	installed := slices.DeleteFunc(slices.Clone(users), func(dir string) bool { return !exists(dir) })
	if len(installed) == 0 {
		installed = users[:1]
	}
	var parts []part
	for _, user := range installed {
		dirs := []string{user}
		profiles, _ := os.ReadDir(filepath.Join(user, "profiles")) // there may be none
		for _, profile := range profiles {
			if profile.IsDir() && profile.Name() != "builtin" {
				dirs = append(dirs, filepath.Join(user, "profiles", profile.Name()))
			}
		}
		for _, dir := range dirs {
			parts = append(parts, config{host: "vscode", path: filepath.Join(dir, "mcp.json"), settings: serverIn("servers", "stdio")})
		}
	}
	return mcpHost("vscode", "VS Code", "code", installed[0], append(parts, byHand(func(c *Connection) {
		if step := toTurnOff(c, "In the chat's Configure Tools, untick", "any other web search", "fetch"); step != "" {
			c.note("%s.", step)
		}
		if c.Pages {
			c.note("When web_read first asks, choose Always Allow.")
		}
	}))...)
}

// byHand is a part that changes nothing, and tells the user what to click.
type byHand func(*Connection)

func (f byHand) connect(c *Connection) (Plan, error) {
	f(c)
	return nil, nil
}

func (byHand) disconnect() (Plan, error) { return nil, nil }

// toTurnOff follows lead with the host's tools that seekd replaces. It is "" if there are none.
func toTurnOff(c *Connection, lead, search, fetch string) string {
	var tools []string
	if !c.KeepBuiltin {
		tools = append(tools, search)
	}
	if c.Pages {
		tools = append(tools, fetch)
	}
	if len(tools) == 0 {
		return ""
	}
	return lead + " " + strings.Join(tools, " and ")
}
