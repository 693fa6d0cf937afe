package plugins

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func codex() Host {
	dir := dirFrom("CODEX_HOME", home(".codex"))
	return mcpHost("codex", "Codex", "codex", dir, config{"codex", filepath.Join(dir, "config.toml"), serverIn("mcp_servers", ""), codexRules})
}

// codexPrefix tells seekd's web_search from Codex's own.
const codexPrefix = "seekd."

func codexRules(c *Connection, user userFile) []setting {
	server := setting{Path: []string{"mcp_servers", serverName}}
	checkEnabled(c, get[map[string]any](user, server.Path...), user.path)
	settings := []setting{
		server.child("omit_tools_from", []any{"deferred"}), // declares the tools in the first request
		server.child("default_tools_approval_mode", "prompt"),
	}
	host := permissions{codexPrefix, "web_search", "", user.codexRule}
	for _, rule := range host.rules(c) {
		s := setting{Path: []string{"web_search"}, Value: "disabled"}
		if tool, ok := strings.CutPrefix(rule.tool, codexPrefix); ok {
			s = server.child("tools", map[decision]string{allow: "approve", ask: "prompt"}[rule.decision])
			s.Path = append(s.Path, tool, "approval_mode")
		}
		settings = append(settings, s)
	}
	return settings
}

func (user userFile) codexRule(tool string) userRule {
	rule := func(d decision, wide bool, key string, value any) userRule {
		return userRule{d, wide, fmt.Sprintf("%s = %s in %s", key, encode(value), user.path)}
	}
	tool, ours := strings.CutPrefix(tool, codexPrefix)
	if !ours {
		switch mode := get[string](user, tool); mode {
		case "":
			for _, feature := range []string{"web_search_request", "web_search_cached"} { // the earlier switches
				if tool != "" && get[bool](user, "features", feature) {
					return rule(allow, false, "features."+feature, true)
				}
			}
			return userRule{}
		case "disabled":
			return rule(deny, false, tool, mode)
		default:
			return rule(allow, false, tool, mode)
		}
	}
	server := get[map[string]any](user, "mcp_servers", serverName)
	for key, denies := range map[string]bool{"disabled_tools": true, "enabled_tools": false} {
		if list, ok := server[key].([]any); ok && slices.Contains(list, any(tool)) == denies {
			return rule(deny, false, key, list)
		}
	}
	key, mode := "tools."+tool+".approval_mode", get[string](user, "mcp_servers", serverName, "tools", tool, "approval_mode")
	wide := mode == ""
	if wide {
		key, mode = "default_tools_approval_mode", name(server["default_tools_approval_mode"])
	}
	switch mode {
	case "":
		return userRule{}
	case "prompt":
		return rule(ask, wide, key, mode)
	}
	return rule(allow, wide, key, mode)
}
