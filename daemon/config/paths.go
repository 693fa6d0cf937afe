package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"seekd/socket"
)

// PathVar is the environment variable that names config.toml.
const PathVar = "SEEKD_CONFIG"

const recordName = "remembered.json"

// Paths say where one daemon's files are.
type Paths struct {
	Config   string // config.toml
	CacheDir string // the default of cache.dir
	// Record is where folders, rules and bounds are remembered, if anywhere.
	Record string
	// Named says that Config is the user's choice, not the usual place.
	Named bool
	// OtherCaches are the folders in which other XDG variables have left a cache.
	OtherCaches []string

	withoutXDG *Paths // nil unless XDG variables could move the paths
	refused    error  // why the Config that the user named cannot be used
}

// folders are those of one daemon, whichever XDG variables its clients have.
type folders struct {
	Config   string   `json:"config"`   // the first config.toml whose folder held settings
	CacheDir string   `json:"cacheDir"` // the first folder that held entries
	Caches   []string `json:"caches"`   // all that were seen to have a cache file
}

// Secrets returns the path of secrets.env.
func (p Paths) Secrets() string { return filepath.Join(filepath.Dir(p.Config), "secrets.env") }

// Exist reports whether there is a config.toml or a secrets.env.
func (p Paths) Exist() bool { return stat(p.Config) != nil || stat(p.Secrets()) != nil }

// WithConfig returns p with the config.toml that the user named, if path is not empty.
func (p Paths) WithConfig(path string) Paths {
	if path != "" {
		p.Named = true
		p.Config, p.refused = absolute(path, "")
	}
	if p.refused != nil {
		p.refused = fmt.Errorf("the settings file's path, %s, %w", path, p.refused)
	}
	return p
}

// UserPaths returns the places that this environment has for the user's files.
// [New] replaces them with the ones in use.
func UserPaths() Paths {
	in := func(configDir, cacheDir string) Paths {
		return Paths{Config: filepath.Join(configDir, "seekd", "config.toml"), CacheDir: filepath.Join(cacheDir, "seekd")}
	}
	home := socket.Home() // os.UserConfigDir fails for a host that dropped HOME
	p := in(home+"/Library/Application Support", home+"/Library/Caches")
	if runtime.GOOS != "darwin" {
		p = in(xdgDir("XDG_CONFIG_HOME", home+"/.config"), xdgDir("XDG_CACHE_HOME", home+"/.cache"))
		p.withoutXDG = new(in(home+"/.config", home+"/.cache"))
	}
	if dir := socket.StateDir(); dir != "" {
		p.Record = filepath.Join(dir, recordName)
	}
	return p
}

// SystemPaths returns the places of the machine's daemon.
func SystemPaths() Paths {
	configDir, cacheDir := "/etc/seekd", "/var/cache/seekd"
	if runtime.GOOS == "darwin" {
		configDir, cacheDir = "/Library/Application Support/seekd", "/Library/Caches/seekd"
	}
	return Paths{Config: configDir + "/config.toml", CacheDir: cacheDir, Record: filepath.Join(cacheDir, recordName)}
}

func xdgDir(variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return fallback
}

// locate returns the paths in use, and records the folders that hold anything. A
// cacheInUse that is not empty is known to hold entries.
func (s *Source) locate(cacheInUse string) Paths {
	p := s.envPaths
	if p.withoutXDG == nil {
		return p
	}
	candidates, instance := []Paths{p}, cmp.Or(s.flags["socket"], s.environ[socket.PathVar])
	if instance != "" {
		instance, _ = absolute(instance, "")
	}
	if instance == "" || instance == socket.DefaultPath() {
		candidates, instance = append(candidates, *p.withoutXDG), ""
	}
	f := s.record.update(func(r *record) {
		f := r.Folders[instance]
		for _, c := range candidates {
			if f.Config == "" && !p.Named && c.Exist() {
				f.Config = c.Config
			}
			if !slices.Contains(f.Caches, c.CacheDir) {
				f.Caches = append(f.Caches, c.CacheDir)
			}
		}
		f.Caches = slices.DeleteFunc(f.Caches, func(dir string) bool { return cacheFile(dir) == nil })
		f.CacheDir = cmp.Or(f.CacheDir, cacheInUse)
		delete(r.Folders, instance)
		if f.Config != "" || f.CacheDir != "" || len(f.Caches) > 0 {
			r.Folders[instance] = f
		}
	}).Folders[instance]

	if !p.Named {
		p.Config = cmp.Or(f.Config, p.Config)
	}
	var largest int64
	for _, dir := range f.Caches {
		if file := cacheFile(dir); file != nil && file.Size() > largest {
			p.CacheDir, largest = dir, file.Size()
		}
	}
	p.CacheDir = cmp.Or(f.CacheDir, p.CacheDir)
	p.OtherCaches = slices.DeleteFunc(f.Caches, func(dir string) bool { return os.SameFile(stat(dir), stat(p.CacheDir)) })
	return p
}

// notes names the files that a user might wrongly take to be in use.
func (p Paths) notes(envPaths Paths) (notes []string) {
	if used, other := filepath.Dir(p.Config), filepath.Dir(envPaths.Config); p.Named && !p.Exist() {
		notes = append(notes, p.Config+" does not exist")
	} else if envPaths.Exist() && !os.SameFile(stat(other), stat(used)) {
		notes = append(notes, "the settings in "+other+" are not read, since "+used+" had some first; move them there, or delete "+p.Record)
	}
	for _, dir := range p.OtherCaches {
		notes = append(notes, "there is a second cache in "+dir+", which is not searched; seekd cache clear and remove erase from both, and you may delete it")
	}
	return notes
}

func cacheFile(dir string) os.FileInfo { return stat(filepath.Join(dir, "cache.db")) }

// stat returns nil for a file that cannot be seen.
func stat(path string) os.FileInfo {
	info, _ := os.Stat(path)
	return info
}

// absolute expands a leading ~ or $HOME, and takes a relative path from dir or
// else the working folder. A file that really has such a name keeps it.
func absolute(path, dir string) (string, error) {
	literal, err := filepath.Abs(filepath.Join(dir, path))
	if filepath.IsAbs(path) {
		literal, err = filepath.Clean(path), nil
	}
	switch first, rest, _ := strings.Cut(path, "/"); {
	case first != "~" && stat(literal) != nil:
	case slices.Contains([]string{"~", "$HOME", "${HOME}"}, first):
		return absolute(filepath.Join("/", socket.Home(), rest), "")
	case strings.HasPrefix(path, "~") || strings.Contains("/"+path, "/$"):
		return path, errors.New("must be written out; only ~ and $HOME are expanded, at the start")
	}
	return literal, err
}
