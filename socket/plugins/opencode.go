package plugins

import (
	"path/filepath"

	"seekd/socket/plugins/internal/jsonc"
)

func opencode() Host {
	dir := dirFrom("OPENCODE_CONFIG_DIR", filepath.Join(configHome(), "opencode"))
	return Host{
		ID: "opencode", Name: "opencode", program: "opencode", dir: dir,
		Next: "Restart opencode. Its web searches then go through seekd, and /seekd shows the settings.",
		parts: []part{
			script(filepath.Join(dir, "seekd"), "opencode.js", "opencode-tools.js"),
			bundle{filepath.Join(dir, "skills"), map[string]string{"seekd/SKILL.md": "js/opencode-skill.md"}},
			config{"opencode", opencodeConfig(dir), opencodeSettings},
		},
	}
}

// opencodeSettings suit both versions. Version 2 reads the keys plugin and
// permission of version 1, which passes over the other two.
func opencodeSettings(string) []setting {
	return []setting{
		{section: "plugin", value: []any{"./seekd", struct{}{}}},
		// Or else a query would go to a hosted provider whenever the plugin failed to load.
		{section: "plugins", value: "-opencode.websearch.*"},
		{section: "websearch", key: "provider", value: "seekd"},
		// A tool's request for permission is granted unasked unless a rule says to ask.
		{section: "permission", key: "anytxt", value: "ask", soft: true, wildcard: "*"},
	}
}

// opencodeConfig picks among the two files that opencode merges. In version 1
// the list of plugins in one replaces that in the other, so a list is added to
// where it is.
func opencodeConfig(dir string) string {
	plain := filepath.Join(dir, "opencode.json")
	commented := plain + "c"
	if !exists(commented) || listsPlugins(plain) && !listsPlugins(commented) {
		return plain
	}
	return commented
}

func listsPlugins(path string) bool {
	data, _ := read(path) // a file that is picked is read again, with care
	doc, err := jsonc.Parse(data)
	return err == nil && doc.Text([]string{"plugin"}) != ""
}
