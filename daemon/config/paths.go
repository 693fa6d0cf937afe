package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"seekd/socket"
)

// PathVar is the environment variable that names config.toml.
const PathVar = "SEEKD_CONFIG"

// Paths say where one daemon's files are.
type Paths struct {
	Config   string // config.toml
	CacheDir string // the default of cache.dir
	// Named says that Config is the user's choice, not the usual place.
	Named bool
}

// Secrets returns the path of secrets.env.
func (p Paths) Secrets() string { return filepath.Join(filepath.Dir(p.Config), "secrets.env") }

// Exist reports whether there is a config.toml or a secrets.env.
func (p Paths) Exist() bool {
	_, configErr := os.Stat(p.Config)
	_, secretsErr := os.Stat(p.Secrets())
	return configErr == nil || secretsErr == nil
}

// WithConfig returns p with the config.toml that the user named, if path is not empty.
func (p Paths) WithConfig(path string) Paths {
	if path != "" {
		p.Config, p.Named = absolute(path, ""), true
	}
	return p
}

// UserPaths returns the places that the platform has for this user's files.
func UserPaths() Paths {
	home := socket.Home()
	configDir, cacheDir := filepath.Join(home, "Library/Application Support"), filepath.Join(home, "Library/Caches")
	if runtime.GOOS != "darwin" {
		configDir, cacheDir = xdgDir("XDG_CONFIG_HOME", home, ".config"), xdgDir("XDG_CACHE_HOME", home, ".cache")
	}
	return Paths{Config: filepath.Join(configDir, "seekd", "config.toml"), CacheDir: filepath.Join(cacheDir, "seekd")}
}

// SystemPaths returns the places of the machine's daemon.
func SystemPaths() Paths {
	if runtime.GOOS == "darwin" {
		return Paths{Config: "/Library/Application Support/seekd/config.toml", CacheDir: "/Library/Caches/seekd"}
	}
	return Paths{Config: "/etc/seekd/config.toml", CacheDir: "/var/cache/seekd"}
}

// xdgDir is not os.UserConfigDir, which fails for a host that dropped HOME.
func xdgDir(variable, home, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(home, fallback)
}

// absolute resolves ~/ and a relative path, from dir or else the working folder.
func absolute(path, dir string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(socket.Home(), rest)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
