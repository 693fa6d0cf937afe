package plugins

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"seekd/socket/plugins/internal/jsonc"
)

func opencode() Host {
	dir := dirFrom("OPENCODE_CONFIG_DIR", filepath.Join(configHome(), "opencode"))
	return Host{
		ID: "opencode", Name: "opencode", program: "opencode", dir: dir,
		Next: "Restart opencode. Its web searches then go through seekd, and /seekd shows the settings.",
		parts: []part{
			script(filepath.Join(dir, "seekd"), "opencode", "dsh"),
			bundle{filepath.Join(dir, "skills"), map[string]string{"seekd/SKILL.md": "js/opencode-skill.md"}},
			opencodeConfig{config{"opencode", opencodeConfigPath(dir), func(string) []setting { return opencodeSettings(dir) }}},
		},
	}
}

// opencodeConfig is not written for a release that would then refuse to start.
type opencodeConfig struct{ config }

func (c opencodeConfig) connect(binary string) (Plan, error) {
	plan, err := c.config.connect(binary)
	if len(plan) == 0 {
		return nil, err
	}
	out, _ := run(context.Background(), []string{"opencode", "--version"}) // it need not be on PATH
	var major, minor, patch int
	if _, err := fmt.Sscanf(out, "%d.%d.%d", &major, &minor, &patch); err == nil &&
		major == 1 && slices.Compare([]int{minor, patch}, []int{18, 16}) < 0 {
		return nil, fmt.Errorf("opencode 1.%d.%d is too old: seekd needs 1.18.16 or later; run opencode upgrade", minor, patch)
	}
	return plan, nil
}

// disconnect looks in both files, since which is edited may have changed since.
func (c opencodeConfig) disconnect() (Plan, error) {
	var plan Plan
	plain, commented := opencodeFiles(filepath.Dir(c.path))
	for _, c.path = range []string{plain, commented} {
		changes, err := c.config.disconnect()
		if err != nil {
			return nil, err
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// opencodeSettings suit both versions. Version 2 reads the keys plugin and
// permission of version 1, which passes over the other two.
func opencodeSettings(dir string) []setting {
	plain, commented := opencodeFiles(dir)
	denied := deniesAnyTXT(plain) || deniesAnyTXT(commented)
	return []setting{
		{section: "plugin", value: []any{"./seekd", struct{}{}}},
		// Or else a query would go to a hosted provider whenever the plugin failed to load.
		{section: "plugins", value: "-opencode.websearch.*"},
		{section: "websearch", key: "provider", value: "seekd"},
		// A tool's request for permission is granted unasked unless a rule says to ask.
		// The last rule that matches wins, so this one would loosen a wider one that denies.
		{section: "permission", key: "anytxt", value: "ask", soft: true, wildcard: "*", needless: denied},
	}
}

// opencodeFiles gives the two files that opencode merges.
func opencodeFiles(dir string) (plain, commented string) {
	plain = filepath.Join(dir, "opencode.json")
	return plain, plain + "c"
}

// opencodeConfigPath picks the file to edit. In version 1 the list of plugins in
// one replaces that in the other, so a list is added to where it is.
func opencodeConfigPath(dir string) string {
	plain, commented := opencodeFiles(dir)
	if !exists(commented) || listsPlugins(plain) && !listsPlugins(commented) {
		return plain
	}
	return commented
}

func listsPlugins(path string) bool { return peek(path, "plugin") != nil }

// deniesAnyTXT reports whether a rule in the file denies any use of the permission anytxt.
func deniesAnyTXT(path string) bool {
	permission := peek(path, "permission")
	rules, _ := permission.(map[string]any)
	for pattern, rule := range rules {
		byArgument, _ := rule.(map[string]any)
		denies := rule == "deny" || slices.Contains(slices.Collect(maps.Values(byArgument)), "deny")
		if applies, _ := filepath.Match(pattern, "anytxt"); applies && denies {
			return true
		}
	}
	return permission == "deny"
}

// peek returns the value of a top-level key in a file, or nil.
func peek(path, key string) any {
	data, _ := read(path) // a file that is edited is read again, with care
	doc, err := jsonc.Parse(data)
	if err != nil {
		return nil
	}
	return doc.Value([]string{key})
}
