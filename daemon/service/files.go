package service

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	kardianos "github.com/kardianos/service"

	"seekd/search"
)

// fileMode is that of a unit or plist. launchd refuses one that others can write.
const fileMode = 0o644

// A Spec is what differs from one installation to the next.
type Spec struct {
	// Binary is the absolute path of seekd.
	Binary string
	// Socket is where a user's service listens, if not in the usual place.
	Socket string
	// Paths are environment variables that lead the daemon to the files that the
	// user's shell uses. Every user of the machine can read them.
	Paths map[string]string
}

// A File is a unit or a plist.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Files returns what [Service.Install] would write.
func (s *Service) Files(spec Spec) ([]File, error) {
	paths := append(slices.Collect(maps.Values(spec.Paths)), spec.Binary)
	if spec.Socket != "" {
		paths = append(paths, spec.Socket)
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) || !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) {
			return nil, fmt.Errorf("a service cannot use the path %s: it must be absolute, UTF-8 and free of control characters",
				search.Quote(path))
		}
	}
	spec.Binary = s.Binary(spec.Binary)
	return s.manager.files(spec), nil
}

// valueIn returns what stands between before and after in an installed file.
func valueIn(path, before, after string) string {
	text, _ := os.ReadFile(path) // a file that is not there says nothing
	_, rest, _ := strings.Cut(string(text), before)
	value, _, _ := strings.Cut(rest, after)
	return value
}

// registerFile has kardianos write the service's main file and make it known to
// the manager.
func (s *Service) registerFile(file File) error {
	// The library takes a template, not a file. With the text in a field that
	// both platforms pass on, a path that holds "{{" is not taken for markup.
	const verbatim = "{{WorkingDirectory}}"
	registration, err := kardianos.New(nil, &kardianos.Config{
		Name:             name,
		WorkingDirectory: file.Text,
		Option: kardianos.KeyValue{
			"UserService":   s.Scope == User,
			"SystemdScript": verbatim,
			"LaunchdConfig": verbatim,
		},
	})
	if err != nil {
		return err
	}
	if err := registration.Install(); err != nil {
		return fmt.Errorf("registering %s with %s: %w", file.Path, s.Platform, err)
	}
	return os.Chmod(file.Path, fileMode)
}
