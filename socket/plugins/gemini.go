package plugins

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func gemini() Host {
	dir := filepath.Join(dirFrom("GEMINI_CLI_HOME", home()), ".gemini")
	return mcpHost("gemini", "Gemini CLI", "gemini", dir,
		config{host: "gemini", path: filepath.Join(dir, "settings.json"), settings: serverIn("mcpServers", "")},
		geminiPolicy(dir))
}

// geminiPolicy is Gemini CLI's folder, where seekd's rules have a file of their own.
type geminiPolicy string

const (
	geminiPolicyFile   = "seekd.toml"
	geminiPolicyHeader = "# Written by seekd connect, which replaces this file. Put your own rules in another.\n"
	// A rule of the user's with any priority beats seekd's. A rule that asks or denies
	// for seekd's tools has to beat the approval of a whole server, which counts as 200.
	geminiPriority, geminiGuardPriority = 0, 250
	geminiPrefix                        = "mcp_seekd_"
)

func (p geminiPolicy) dir() string      { return filepath.Join(string(p), "policies") }
func (p geminiPolicy) settings() string { return filepath.Join(string(p), "settings.json") }

func (p geminiPolicy) connect(c *Connection) (Plan, error) {
	host := permissions{geminiPrefix, "google_web_search", "web_fetch", p.userRule}
	if obstacle := p.obstacle(); obstacle != "" {
		c.Obstacle = obstacle
		return p.disconnect() // Gemini CLI must keep its own search, or it would have none
	}
	text := []byte(geminiPolicyHeader)
	for _, rule := range host.rules(c) {
		text = append(text, geminiRuleText(rule)...)
	}
	c.note("It starts no MCP server in a folder that you have not trusted.")
	return p.plan(text)
}

func (p geminiPolicy) disconnect() (Plan, error) {
	data, err := read(filepath.Join(p.dir(), geminiPolicyFile))
	if !strings.HasPrefix(string(data), geminiPolicyHeader) { // there is none, or it is the user's
		return nil, err
	}
	return p.plan(nil)
}

func geminiRuleText(rule toolRule) string {
	priority := geminiPriority
	if rule.decision != allow && strings.HasPrefix(rule.tool, geminiPrefix) {
		priority = geminiGuardPriority
	}
	word := strings.Replace(string(rule.decision), "ask", "ask_user", 1)
	return fmt.Sprintf("\n[[rule]]\ntoolName = %q\ndecision = %q\npriority = %d\n", rule.tool, word, priority)
}

// plan replaces or removes the file, with a copy if the user has changed it.
func (p geminiPolicy) plan(text []byte) (Plan, error) {
	plan, err := planOwnFile(p.dir(), geminiPolicyFile, text)
	if len(plan) == 0 || plan[0].Before == nil {
		return plan, err
	}
	rest, isOurs := strings.CutPrefix(string(plan[0].Before), geminiPolicyHeader)
	if !isOurs {
		return nil, fmt.Errorf("%s is a file of yours, and seekd needs that name; rename it", plan[0].Path)
	}
	for _, rule := range geminiRules(plan[0].Path) {
		rest = strings.Replace(rest, geminiRuleText(toolRule{name(rule["toolName"]), geminiDecision(rule)}), "", 1)
	}
	if rest != "" {
		return withCopy(plan)
	}
	return plan, nil
}

// obstacle returns why Gemini CLI will not start seekd, or "". Adding seekd to
// mcp.allowed is left to the user, since that approves all of its tools.
func (p geminiPolicy) obstacle() string {
	settings := peek(p.settings())
	enablement := filepath.Join(string(p), "mcp-server-enablement.json")
	switch allowed := get[[]any](settings, "mcp", "allowed"); {
	case len(allowed) > 0 && !slices.Contains(allowed, serverName):
		return "mcp.allowed in " + p.settings() + ` lacks "seekd"; add it, and connect again`
	case slices.Contains(get[[]any](settings, "mcp", "excluded"), serverName):
		return "mcp.excluded in " + p.settings() + ` has "seekd"; take it out, and connect again`
	case peek(enablement).Value([]string{serverName, "enabled"}) == false:
		return "the server is disabled; run gemini mcp enable seekd, and connect again"
	}
	return ""
}

// userRule returns the user's rule with the highest priority for a tool. Some
// settings count as rules, with the priorities that Gemini CLI gives them.
func (p geminiPolicy) userRule(tool string) (found userRule) {
	highest := int64(-1)
	consider := func(matches bool, priority int64, d decision, wide bool, text string) {
		if matches && priority > highest {
			highest, found = priority, userRule{d, wide, text}
		}
	}
	settings, in, ours := peek(p.settings()), " in "+p.settings(), strings.HasPrefix(tool, geminiPrefix)
	consider(slices.Contains(get[[]any](settings, "tools", "exclude"), any(tool)), 400, deny, false, "tools.exclude"+in)
	own := any(strings.TrimPrefix(tool, geminiPrefix))
	included, hasList := settings.Value([]string{"mcpServers", serverName, "includeTools"}).([]any)
	consider(ours && hasList && !slices.Contains(included, own), math.MaxInt64, deny, false, "includeTools"+in)
	consider(ours && slices.Contains(get[[]any](settings, "mcpServers", serverName, "excludeTools"), own), math.MaxInt64, deny, false, "excludeTools"+in)
	consider(slices.Contains(get[[]any](settings, "tools", "allowed"), any(tool)), 300, allow, false, "tools.allowed"+in)
	consider(ours && get[bool](settings, "mcpServers", serverName, "trust"), 200, allow, true, "trust"+in)
	consider(ours && slices.Contains(get[[]any](settings, "mcp", "allowed"), serverName), 100, allow, true, "mcp.allowed"+in)

	files, _ := os.ReadDir(p.dir()) // there may be none
	for _, file := range files {
		path := filepath.Join(p.dir(), file.Name())
		if file.Name() == geminiPolicyFile || filepath.Ext(path) != ".toml" {
			continue
		}
		for _, rule := range geminiRules(path) {
			priority, _ := rule["priority"].(int64)
			for _, pattern := range geminiPatterns(rule) {
				matches, _ := filepath.Match(pattern, tool)
				consider(matches, priority, geminiDecision(rule), pattern != tool, fmt.Sprintf("%s %s in %s", rule["decision"], pattern, path))
			}
		}
	}
	return found
}

func geminiRules(path string) (rules []map[string]any) {
	for _, item := range get[[]any](peek(path), "rule") {
		if rule, ok := item.(map[string]any); ok {
			rules = append(rules, rule)
		}
	}
	return rules
}

func geminiDecision(rule map[string]any) decision {
	return decision(strings.TrimSuffix(name(rule["decision"]), "_user"))
}

// geminiPatterns returns the full names, with wildcards, of the tools that a rule is
// for. A rule with conditions gives none: where they hold, its priority makes it win.
func geminiPatterns(rule map[string]any) (patterns []string) {
	for _, condition := range []string{"argsPattern", "commandPrefix", "commandRegex", "modes", "subagent", "toolAnnotations"} {
		if rule[condition] != nil {
			return nil
		}
	}
	tools, isList := rule["toolName"].([]any)
	if !isList {
		tools = []any{rule["toolName"]}
	}
	for _, tool := range tools {
		pattern := cmp.Or(name(tool), "*")
		if server := name(rule["mcpName"]); server != "" {
			pattern = "mcp_" + server + "_" + pattern
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}
