package service

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seekd/socket"
)

// A mac stands in for launchctl in a scratch home, and serves /health while the
// job is loaded. The real systemd is driven by the e2e tests.
type mac struct {
	*Service
	t        *testing.T
	home     string
	plan     Plan
	daemon   *http.Server
	running  string // the plist that was loaded
	noLogin  bool
	tookOver bool
}

// atSocket keeps a manager away from the real user's socket.
type atSocket struct {
	manager
	path string
}

func (m atSocket) socketPath() string { return m.path }

func newMac(t *testing.T) *mac {
	sockets, err := os.MkdirTemp("", "seekd") // t.TempDir is too long for a socket
	must(t, err)
	m := &mac{t: t, home: t.TempDir()}
	t.Setenv("HOME", m.home)
	t.Cleanup(func() {
		m.unload()
		os.RemoveAll(sockets)
	})
	m.Service = newService(Launchd, User, m.launchctl)
	agent := newLaunchd(User, m.launchctl)
	agent.retryFor = pollInterval
	m.manager = atSocket{agent, filepath.Join(sockets, "s")}
	m.register = func(f File) error { return os.WriteFile(f.Path, []byte(f.Text), fileMode) }
	m.plan = m.planFor("/v1/seekd")
	return m
}

func (m *mac) planFor(binary string) Plan {
	settings := filepath.Join(m.home, ".config/seekd/config.toml")
	return Plan{
		Spec:      Spec{Binary: binary},
		Layout:    Layout{Settings: []string{settings}},
		Configure: func() error { return os.WriteFile(settings, []byte("# for "+binary), 0o600) },
		TakeOver: func(context.Context) error {
			m.tookOver = m.Installed()
			return nil
		},
	}
}

func (m *mac) launchctl(_ context.Context, argv ...string) (string, error) {
	switch verb, target := argv[1], argv[len(argv)-1]; {
	case argv[0] == "tail":
		return "the daemon's last words", nil
	case m.noLogin:
		return "", errors.New("Could not find domain")
	case verb == "enable", verb == "print" && !strings.HasSuffix(target, "/seekd"):
		return "", nil
	case verb == "bootstrap":
		return "", m.load(read(m.t, target))
	case m.daemon == nil:
		return "", errors.New("Could not find service")
	case verb == "bootout":
		m.unload()
	}
	return "state = running", nil
}

func (m *mac) load(plist string) error {
	if m.daemon != nil || strings.Contains(plist, "/broken/") {
		return errors.New("Bootstrap failed: 5: Input/output error")
	}
	listener, err := net.Listen("unix", m.SocketPath())
	must(m.t, err)
	m.running = plist
	m.daemon = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(socket.Health{Mode: socket.UserService})
	})}
	go m.daemon.Serve(listener) //nolint:errcheck // ends when closed
	return nil
}

func (m *mac) unload() {
	if m.daemon != nil {
		m.daemon.Close()
		m.daemon, m.running = nil, ""
	}
}

// tree returns every path under the home folder, with each file's text.
func (m *mac) tree() map[string]string {
	tree := map[string]string{}
	must(m.t, filepath.WalkDir(m.home, func(path string, entry fs.DirEntry, err error) error {
		if tree[path] = ""; err == nil && !entry.IsDir() {
			tree[path] = entry.Type().String() + read(m.t, path)
		}
		return err
	}))
	return tree
}

func (m *mac) wantState(want State) {
	m.t.Helper()
	if got, err := m.State(m.t.Context()); got != want || err != nil {
		m.t.Fatalf("state %q, %v; want %q", got, err, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v, want one with %q", err, part)
		}
	}
}

func TestLifeOfAService(t *testing.T) {
	m, ctx := newMac(t), t.Context()
	wantError(t, m.Start(ctx), "no user service is installed", "seekd service install")

	must(t, m.Install(ctx, m.plan))
	m.wantState(Running)
	if !m.tookOver {
		t.Error("the take-over must come after clients can see the service")
	}
	must(t, m.Install(ctx, m.planFor("/v2/seekd")))
	if !strings.Contains(m.running, "/v2/seekd") {
		t.Errorf("after an upgrade this runs:\n%s", m.running)
	}
	for range 2 {
		must(t, m.Stop(ctx))
		m.wantState(Stopped)
	}
	for range 2 {
		must(t, m.Start(ctx))
		m.wantState(Running)
	}
	for range 2 {
		must(t, m.Uninstall(ctx))
		m.wantState(NotInstalled)
	}
	if m.daemon != nil {
		t.Error("the daemon outlived its service")
	}
	must(t, m.Purge(ctx, m.plan.Layout))
	if exists(filepath.Dir(m.manager.logFile())) || !exists(m.plan.Settings[0]) {
		t.Errorf("purge must take the log and leave the settings: %v", slices.Sorted(maps.Keys(m.tree())))
	}
}

func TestFailedInstallChangesNothing(t *testing.T) {
	refused := errors.New("refused")
	for step, spoil := range map[string]func(*Plan){
		"settings": func(p *Plan) {
			configure := p.Configure
			p.Configure = func() error { return errors.Join(configure(), refused) }
		},
		"take-over": func(p *Plan) { p.TakeOver = func(context.Context) error { return refused } },
		"start":     func(p *Plan) { p.Binary = "/broken/seekd" },
	} {
		for name, upgrade := range map[string]bool{"first": false, "upgrade": true} {
			t.Run(name+"/"+step, func(t *testing.T) {
				m := newMac(t)
				if upgrade {
					must(t, m.Install(t.Context(), m.plan))
					linked := filepath.Join(m.home, "dotfiles.toml")
					must(t, os.Rename(m.plan.Settings[0], linked))
					must(t, os.Symlink(linked, m.plan.Settings[0]))
				}
				tree, running := m.tree(), m.running
				plan := m.planFor("/v2/seekd")
				spoil(&plan)

				wantError(t, m.Install(t.Context(), plan), "The changes were taken back")
				if after := m.tree(); !maps.Equal(after, tree) {
					t.Errorf("files before: %q\nafter: %q", tree, after)
				}
				if m.running != running {
					t.Errorf("ran before: %q\nafter: %q", running, m.running)
				}
			})
		}
	}
}

func TestFailedStartQuotesManagerAndLog(t *testing.T) {
	m := newMac(t)
	wantError(t, m.Install(t.Context(), m.planFor("/broken/seekd")), "Input/output error", "the daemon's last words")
}

func TestInstallWithoutADesktopSession(t *testing.T) {
	m := newMac(t)
	m.noLogin = true
	wantError(t, m.Install(t.Context(), m.plan), "logged in at the desktop", "--system")
	if tree := m.tree(); len(tree) != 1 {
		t.Errorf("left behind: %q", tree)
	}
}

func TestStartAtBootTurnsOnLingeringOnce(t *testing.T) {
	linger := "no"
	s := newService(Systemd, User, func(_ context.Context, argv ...string) (string, error) {
		if slices.Contains(argv, "enable-linger") {
			linger = "yes"
		}
		return linger, nil
	})
	for _, want := range []bool{true, false} {
		if changed, err := s.StartAtBoot(t.Context()); changed != want || err != nil {
			t.Errorf("changed = %v, %v; want %v", changed, err, want)
		}
	}
}

func TestSystemdStates(t *testing.T) {
	for out, want := range map[string]State{
		"active\n\nactive": Running, "reloading\n\nactive": Running, "activating\n\nactive": Changing,
		"inactive\n\nactive": Idle, "inactive\n\ninactive": Stopped,
		"failed\n\nactive": Failed, "inactive\n\nfailed": Failed,
	} {
		m := systemd{System, func(context.Context, ...string) (string, error) { return out, nil }}
		if got, err := m.state(t.Context()); got != want || err != nil {
			t.Errorf("%q: %q, %v; want %q", out, got, err, want)
		}
	}
}
