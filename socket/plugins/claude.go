package plugins

import (
	"fmt"
	"path/filepath"
	"strings"
)

func claude() Host {
	dir := dirFrom("CLAUDE_CONFIG_DIR", home(".claude"))
	servers := filepath.Join(dirFrom("CLAUDE_CONFIG_DIR", home()), ".claude.json")
	return mcpHost("claude", "Claude Code", "claude", dir,
		config{host: "claude", path: servers, settings: serverIn("mcpServers", "stdio")},
		config{host: "claude", path: filepath.Join(dir, "settings.json"), rules: claudeRules})
}

func claudeRules(c *Connection, user userFile) (settings []setting) {
	c.Obstacle = claudeObstacle(c.binary, user)
	host := permissions{"mcp__seekd__", "WebSearch", "WebFetch", user.claudeRule}
	for _, rule := range host.rules(c) {
		settings = append(settings, listItem(rule.tool, "permissions", string(rule.decision)))
	}
	for _, rule := range get[[]any](user, "permissions", "deny") {
		if c.Pages && strings.HasPrefix(name(rule), "WebFetch(") {
			c.warn("your rules that deny a site to WebFetch do not hold for web_read; seekd's setting block_sites does that")
		}
	}
	return settings
}

// claudeObstacle returns why Claude Code will not start seekd, or "". Its lists name a
// server or give its command line, and an allow list with any command line goes by those.
func claudeObstacle(binary string, user userFile) string {
	command := encode([]string{binary, "mcp", readFlag})
	find := func(list string) (byName, byCommand, hasCommands bool) {
		for _, item := range get[[]any](user, list) {
			server, _ := item.(map[string]any)
			byName = byName || server["serverName"] == serverName
			byCommand = byCommand || encode(server["serverCommand"]) == command
			hasCommands = hasCommands || server["serverCommand"] != nil
		}
		return byName, byCommand, hasCommands
	}
	if byName, byCommand, _ := find("deniedMcpServers"); byName || byCommand {
		return "deniedMcpServers in " + user.path + " has seekd; take it out, and connect again"
	}
	allowed, byCommand, hasCommands := find("allowedMcpServers")
	needed := `{"serverName": "seekd"}`
	if hasCommands {
		allowed, needed = byCommand, `{"serverCommand": `+command+`}`
	}
	if allowed || user.Value([]string{"allowedMcpServers"}) == nil {
		return ""
	}
	return "allowedMcpServers in " + user.path + " lacks " + needed + "; add it, and connect again"
}

// claudeRule returns the strictest rule for a tool, which is the one that Claude Code applies.
func (user userFile) claudeRule(tool string) (found userRule) {
	for _, d := range []decision{deny, ask, allow} {
		for _, item := range get[[]any](user, "permissions", string(d)) {
			rule := name(item)
			text := fmt.Sprintf("%s %s in %s", d, rule, user.path)
			if matches, _ := filepath.Match(rule, tool); matches || strings.HasPrefix(tool, rule+"__") {
				return userRule{d, rule != tool, text}
			}
			if strings.HasPrefix(rule, tool+"(") { // for some sites, so the tool asks about the rest
				found = userRule{ask, false, text}
			}
		}
	}
	return found
}
