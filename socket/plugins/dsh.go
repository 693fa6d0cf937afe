package plugins

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// dshPackage is the name in js/dsh-package.json.
const dshPackage = "dsh-seekd"

func dsh() Host {
	dir := dirFrom("DSH_HOME", home(".dsh"))
	profiles := dshProfiles(filepath.Join(dir, "profiles"))
	files := script(profiles.bundleDir(), "dsh", "opencode")
	files.files["package.json"] = "js/dsh-package.json"
	return Host{
		ID: "dsh", Name: "DeepSeek Harness", program: "dsh", dir: dir,
		Next:  "Restart it; its web_search then goes through seekd.",
		parts: []part{optionsFileOf("dsh", dir), files, dshPatch(profiles.bundleDir()), profiles},
	}
}

// dshPatch is the bundle's folder. Its patch makes seekd the provider of searches and,
// with Pages, of fetches. DSH cannot ask before a fetch, so without Pages that stays off.
type dshPatch string

func (p dshPatch) connect(c *Connection) (Plan, error) {
	if c.KeepBuiltin {
		c.warn("DeepSeek Harness has one search provider at a time, so --keep-builtin does nothing; DSH_WEB_SEARCH_PROVIDER chooses another")
	}
	if provider := os.Getenv("DSH_WEB_SEARCH_PROVIDER"); provider != "" && provider != "seekd" {
		c.warn("your choice wins over seekd's wherever DSH_WEB_SEARCH_PROVIDER is set, as it is here")
	}
	if !c.Pages {
		return p.bundle("js/dsh-patch.yml").connect(c)
	}
	c.note("Its web_fetch reads pages through seekd without asking, except in the web app, whose presets turn that tool off.")
	return p.bundle("js/dsh-patch-pages.yml").connect(c)
}

func (p dshPatch) disconnect() (Plan, error) { return p.bundle("js/dsh-patch.yml").disconnect() }

func (p dshPatch) bundle(source string) bundle {
	return bundle{string(p), map[string]string{"dsh-patch.yml": source}}
}

// dshProfiles is the folder of profiles. Each has its own list of bundles.
type dshProfiles string

// bundleDir is in the folder of profiles, since from there Node finds the
// host's own modules, which the bundle imports.
func (p dshProfiles) bundleDir() string { return filepath.Join(string(p), ".seekd") }

func (p dshProfiles) connect(*Connection) (Plan, error) {
	return p.plan(false, "add", "--prefer-offline", "link:"+p.bundleDir())
}

func (p dshProfiles) disconnect() (Plan, error) { return p.plan(true, "remove", dshPackage) }

// plan runs dsh plugin for the profiles that have the bundle, or for those that lack it.
func (p dshProfiles) plan(having bool, args ...string) (Plan, error) {
	var plan Plan
	for _, name := range p.names() {
		command := append([]string{"dsh", "plugin", "--profile", name}, args...)
		path := filepath.Join(string(p), name, "package.json")
		var manifest struct {
			DSH struct{ Profile struct{ Bundles []string } }
		}
		data, err := read(path)
		if data != nil && err == nil {
			err = json.Unmarshal(data, &manifest)
		}
		if err != nil {
			return nil, &FileError{path, err, "run", CommandLine(command)}
		}
		if slices.Contains(manifest.DSH.Profile.Bundles, dshPackage) == having {
			plan = append(plan, Change{Command: command})
		}
	}
	for _, program := range []string{"dsh", "pnpm"} {
		if len(plan) > 0 && !onPath(program) {
			return nil, fmt.Errorf("%s is not on PATH, and dsh plugin needs it to change a profile", program)
		}
	}
	return plan, nil
}

// names lists the user's profiles, and the two that dsh makes on first use.
func (p dshProfiles) names() []string {
	names := []string{"headless", "web"}
	entries, _ := os.ReadDir(string(p)) // there may be none yet
	for _, entry := range entries {
		dir := filepath.Join(string(p), entry.Name())
		if dir != p.bundleDir() && exists(filepath.Join(dir, "package.json")) && !slices.Contains(names, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}
