// Package service runs seekd under systemd or launchd, for one user or for the
// whole machine.
//
// A [Service] is one such installation, present or not. It renders its own
// files, because the stock ones of github.com/kardianos/service wait two
// minutes after a crash, never start in user scope and do not quote paths.
// That library detects the manager and registers the result. Everything else
// goes through systemctl or launchctl, whose messages reach the user.
//
// Under systemd a socket unit holds the socket, so a client that arrives during
// a restart waits instead of failing; the daemon's side of this is [Activated]
// and [NotifyReady]. Under launchd the daemon binds the socket itself.
//
// Any user can read a unit's environment, so a [Spec] holds paths and no keys.
package service
