package service

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seekd/socket"
)

const (
	serviceUnit = name + ".service"
	socketUnit  = name + ".socket"
)

type systemd struct {
	scope Scope
	run   runner
}

// dir is where kardianos writes units, whatever XDG_CONFIG_HOME says.
func (m systemd) dir() string {
	if m.scope == System {
		return "/etc/systemd/system"
	}
	return filepath.Join(socket.Home(), ".config/systemd/user")
}

// installed also counts the package's units, once they are enabled.
func (m systemd) installed() bool {
	_, err := os.Stat(filepath.Join(m.dir(), "sockets.target.wants", socketUnit))
	return err == nil || exists(filepath.Join(m.dir(), serviceUnit))
}

func (m systemd) socketPath() string {
	if m.scope == System {
		return socket.SystemPath
	}
	listen := valueIn(filepath.Join(m.dir(), socketUnit), "\nListenStream=", "\n")
	return strings.NewReplacer("%%", "%", "%t", runtimeDir()).Replace(cmp.Or(listen, usualSocket))
}

// runtimeDir is the user manager's. XDG_RUNTIME_DIR is no guide to it: editors
// drop the variable, and su leaves it naming another user's folder.
func runtimeDir() string { return "/run/user/" + strconv.Itoa(os.Geteuid()) }

func (systemd) logFile() string { return "" }

func (m systemd) logCommand(lines uint, follow bool) []string {
	unit := "--user-unit=" + serviceUnit
	if m.scope == System {
		unit = "--unit=" + serviceUnit
	}
	argv := []string{"journalctl", unit, "--quiet", "--no-pager", "--lines=" + fmt.Sprint(lines)}
	if follow {
		argv = append(argv, "--follow")
	}
	return argv
}

func (m systemd) systemctl(ctx context.Context, args ...string) (string, error) {
	if m.scope == User {
		// Set for the process, since kardianos runs systemctl too.
		if err := os.Setenv("XDG_RUNTIME_DIR", runtimeDir()); err != nil {
			return "", err
		}
	}
	return m.run(ctx, slices.Concat([]string{"systemctl", "--" + string(m.scope)}, args)...)
}

func (m systemd) do(ctx context.Context, args ...string) error {
	_, err := m.systemctl(ctx, args...)
	return err
}

func (m systemd) reachable(ctx context.Context) error {
	err := m.do(ctx, "show", "--property=Version")
	if err != nil && m.scope == User {
		return fmt.Errorf("%w (%w). Log in directly, not through su or sudo, "+
			"or have it always run with: sudo loginctl enable-linger %d", ErrNoManager, err, os.Geteuid())
	}
	return err
}

// StartAtBoot has systemd run this user's service from boot, and not only from
// login. It reports whether that was a change. Other services need none.
func (s *Service) StartAtBoot(ctx context.Context) (changed bool, err error) {
	if s.Platform != Systemd || s.Scope != User {
		return false, nil
	}
	uid := strconv.Itoa(os.Geteuid())
	if linger, _ := s.run(ctx, "loginctl", "show-user", "--property=Linger", "--value", uid); linger == "yes" {
		return false, nil
	}
	if err := s.run.do(ctx, "loginctl", "--no-ask-password", "enable-linger", uid); err != nil {
		return false, fmt.Errorf("%w; run: sudo loginctl enable-linger %s", err, uid)
	}
	return true, nil
}

func (m systemd) enable(ctx context.Context) error { return m.do(ctx, "enable", serviceUnit) }

func (m systemd) disable(ctx context.Context) error {
	m.forgetFailures(ctx)
	return m.do(ctx, "disable", "--no-reload", serviceUnit, socketUnit)
}

func (m systemd) reload(ctx context.Context) error { return m.do(ctx, "daemon-reload") }

// forgetFailures lifts the limit on starts, and drops the record of a failed
// unit, which would outlive its file.
func (m systemd) forgetFailures(ctx context.Context) {
	_ = m.do(ctx, "reset-failed", serviceUnit, socketUnit) // fails for a unit that has no record
}

func (m systemd) start(ctx context.Context) error {
	m.forgetFailures(ctx)
	return m.do(ctx, "start", serviceUnit)
}

// restart leaves the socket open, so that no client is turned away meanwhile,
// unless someone has removed its file.
func (m systemd) restart(ctx context.Context) error {
	m.forgetFailures(ctx)
	if !exists(m.socketPath()) {
		return m.do(ctx, "restart", socketUnit, serviceUnit)
	}
	return m.do(ctx, "restart", serviceUnit)
}

func (m systemd) stop(ctx context.Context) error { return m.do(ctx, "stop", socketUnit, serviceUnit) }

func (m systemd) state(ctx context.Context) (State, error) {
	out, err := m.systemctl(ctx, "show", "--property=ActiveState", "--value", serviceUnit, socketUnit)
	if err != nil {
		return "", err
	}
	states := strings.Fields(out)
	if len(states) != 2 {
		return "", fmt.Errorf("systemctl gave %q as the states of %s and %s", out, serviceUnit, socketUnit)
	}
	switch daemon, listener := states[0], states[1]; {
	case daemon == "active", daemon == "reloading":
		return Running, nil
	case daemon == "failed", listener == "failed":
		return Failed, nil
	case daemon != "inactive":
		return Changing, nil
	case listener == "active":
		return Idle, nil
	}
	return Stopped, nil
}
