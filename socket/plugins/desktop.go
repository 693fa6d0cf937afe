package plugins

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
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

func zed() Host {
	dir := zedDir(runtime.GOOS)
	path := filepath.Join(dir, "settings.json")
	return mcpHost("zed", "Zed", "zed", dir, config{"zed", path, serverIn("context_servers", ""),
		func(c *Connection, user document) []setting { return zedRules(c, user, path) }})
}

func zedDir(goos string) string {
	if goos == "darwin" { // there Zed ignores XDG_CONFIG_HOME
		return home(".config", "zed")
	}
	return filepath.Join(configHome(), "zed")
}

const zedPrefix = "mcp:seekd:"

// zedRules turns Zed's own tools off in the profile Write alone, since the other
// built-in profiles have no MCP servers.
func zedRules(c *Connection, user document, path string) (settings []setting) {
	checkEnabled(c, get[map[string]any](user, "context_servers", serverName), path)
	host := permissions{zedPrefix, "search_web", "fetch", func(tool string) userRule { return zedUserRule(user, path, tool) }}
	for _, rule := range host.rules(c) {
		s := setting{Path: zedPermission(rule.tool), Value: strings.Replace(string(rule.decision), "ask", "confirm", 1)}
		if !strings.HasPrefix(rule.tool, zedPrefix) {
			s = setting{Path: zedSwitch(rule.tool), Value: false, Empty: map[string]string{"write": `{"name": "Write"}`}}
		}
		settings = append(settings, s)
	}
	if profile := get[string](user, "agent", "default_profile"); profile != "" && profile != "write" {
		c.warn("seekd set up the profile Write; in your default profile, %s, turn seekd's tools on and Zed's search off", profile)
	}
	return settings
}

func zedPermission(tool string) []string {
	return []string{"agent", "tool_permissions", "tools", tool, "default"}
}

func zedSwitch(tool string) []string { return []string{"agent", "profiles", "write", "tools", tool} }

func zedUserRule(user document, path, tool string) userRule {
	rule := func(d decision, wide bool, key []string) userRule {
		return userRule{d, wide, fmt.Sprintf("%s = %s in %s", backupKey(key), user.Text(key), path)}
	}
	everyTool := []string{"agent", "tool_permissions", "default"}
	switch own, all := get[string](user, zedPermission(tool)...), decision(get[string](user, everyTool...)); {
	case user.Value(zedSwitch(tool)) == false:
		return rule(deny, false, zedSwitch(tool))
	case own != "":
		return rule(decision(strings.Replace(own, "confirm", "ask", 1)), false, zedPermission(tool))
	case user.Value(zedSwitch(tool)) == true:
		return rule(ask, false, zedSwitch(tool))
	case all == deny || all == allow && strings.HasPrefix(tool, zedPrefix):
		return rule(all, true, everyTool)
	}
	return userRule{}
}
