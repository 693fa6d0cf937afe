package plugins

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"seekd/socket"
)

// A Host is an editor or agent that seekd can be connected to.
type Host struct {
	ID   string
	Name string
	// Next tells the user what to do once it is connected.
	Next string
	// MCP says that it runs seekd mcp. The others have a plugin, which needs a socket.
	MCP bool

	program string // its command
	dir     string // the folder of its settings
	parts   []part // in the order of connecting
}

// A part is one thing that connecting a host involves. Each method returns the
// changes that are still to be made, and makes none.
type part interface {
	connect(binary string) (Plan, error)
	disconnect() (Plan, error)
}

// Hosts lists every host, at the places that the environment gives for it.
func Hosts() []Host {
	return []Host{opencode(), dsh(), neovim(), emacs(), claude(), codex(), gemini(), cursor(), vscode(), zed()}
}

// IDs lists the IDs of [Hosts].
func IDs() []string {
	var ids []string
	for _, h := range Hosts() {
		ids = append(ids, h.ID)
	}
	return ids
}

// Find returns the host with the given ID.
func Find(id string) (Host, error) {
	for _, h := range Hosts() {
		if strings.EqualFold(h.ID, id) {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("unknown host %q; the hosts are %s", id, strings.Join(IDs(), ", "))
}

// Installed reports whether the host is on PATH or has a folder of settings.
func (h Host) Installed() bool { return onPath(h.program) || exists(h.dir) }

// Connect plans to make the host use the seekd program at the absolute path
// binary. The plan is empty if it already does.
func (h Host) Connect(binary string) (Plan, error) {
	if !filepath.IsAbs(binary) || !utf8.ValidString(binary) || strings.ContainsFunc(binary, unicode.IsControl) {
		return nil, fmt.Errorf("the path %q cannot be written into a plugin; move seekd to a plainer one", binary)
	}
	var plan Plan
	for _, p := range h.parts {
		changes, err := p.connect(binary)
		if err != nil {
			return nil, err
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// Disconnect plans to undo [Host.Connect]. The plan is empty if the host is not
// connected.
func (h Host) Disconnect() (Plan, error) {
	var plan Plan
	for _, p := range slices.Backward(h.parts) {
		changes, err := p.disconnect()
		if err != nil {
			return nil, err
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// A Status is how a host stands with seekd.
type Status struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Installed bool   `json:"installed"`
	Connected bool   `json:"connected"`
	// Outdated says that it is connected, but that connecting again would change
	// something: the plugin is another version's, or runs another binary.
	Outdated bool `json:"outdated"`
	// Problem is why its files cannot be read or changed.
	Problem string `json:"problem,omitempty"`
}

// Statuses tells how each host stands with the seekd program at binary.
func Statuses(binary string) []Status {
	var all []Status
	for _, h := range Hosts() {
		undo, err := h.Disconnect()
		s := Status{ID: h.ID, Name: h.Name, Installed: h.Installed(), Connected: len(undo) > 0}
		if err != nil {
			s.Problem = err.Error()
		}
		if s.Connected {
			update, err := h.Connect(binary)
			s.Outdated = len(update) > 0 || err != nil
		}
		all = append(all, s)
	}
	return all
}

// home returns a path under the user's home folder.
func home(elem ...string) string {
	return filepath.Join(socket.Home(), filepath.Join(elem...))
}

// dirFrom returns the folder that a variable names, or else fallback.
func dirFrom(variable, fallback string) string {
	dir := cmp.Or(os.Getenv(variable), fallback)
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		return home(rest)
	}
	if abs, err := filepath.Abs(dir); err == nil {
		return abs
	}
	return dir
}

// Most hosts follow XDG on macOS too.
func configHome() string { return dirFrom("XDG_CONFIG_HOME", home(".config")) }
func dataHome() string   { return dirFrom("XDG_DATA_HOME", home(".local", "share")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
