package service

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"strconv"

	"seekd/socket"
)

// The accounts that the system daemon runs as.
const (
	linuxAccount = "seekd"
	macAccount   = "_seekd"
)

// An owner is the user and group of a file.
type owner struct{ uid, gid int }

func (s *Service) account() string {
	if s.Platform == Launchd {
		return macAccount
	}
	return linuxAccount
}

// JoinCommand returns the command that lets a user reach the system service.
func (p Platform) JoinCommand(username string) string {
	if p == Launchd {
		return fmt.Sprintf("sudo dseditgroup -o edit -a %s -t user %s", username, socket.SystemGroup)
	}
	return fmt.Sprintf("sudo usermod -aG %s %s", socket.SystemGroup, username)
}

// ensureAccount creates the group and the daemon's user, where missing.
func (s *Service) ensureAccount(ctx context.Context, undo *journal) (owner, error) {
	group, err := user.LookupGroup(socket.SystemGroup)
	if err != nil {
		undo.add(s.deleteGroup)
		if err := s.createGroup(ctx); err != nil {
			return owner{}, err
		}
		group, err = user.LookupGroup(socket.SystemGroup)
		if err != nil {
			return owner{}, err
		}
	}
	if _, err := user.Lookup(s.account()); err != nil {
		undo.add(s.deleteUser)
		if err := s.createUser(ctx, group.Gid); err != nil {
			return owner{}, err
		}
	}
	return lookupOwner(s.account())
}

// lookupOwner returns the account with the given name, in seekd's group.
func lookupOwner(name string) (owner, error) {
	account, accountErr := user.Lookup(name)
	group, groupErr := user.LookupGroup(socket.SystemGroup)
	if err := errors.Join(accountErr, groupErr); err != nil {
		return owner{}, err
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(group.Gid)
	return owner{uid, gid}, errors.Join(uidErr, gidErr)
}

func (s *Service) createGroup(ctx context.Context) error {
	if s.Platform == Launchd {
		return s.run.do(ctx, "dseditgroup", "-o", "create", socket.SystemGroup)
	}
	return s.run.do(ctx, "groupadd", "--system", socket.SystemGroup)
}

func (s *Service) deleteGroup(ctx context.Context) error {
	if _, err := user.LookupGroup(socket.SystemGroup); err != nil {
		return ignoreUnknown(err)
	}
	if s.Platform == Launchd {
		return s.run.do(ctx, "dseditgroup", "-o", "delete", socket.SystemGroup)
	}
	return s.run.do(ctx, "groupdel", socket.SystemGroup)
}

func (s *Service) createUser(ctx context.Context, gid string) error {
	if s.Platform == Systemd {
		return s.run.do(ctx, "useradd", "--system", "--gid", gid, "--no-create-home",
			"--home-dir", "/nonexistent", "--shell", "/usr/sbin/nologin", "--comment", "seekd daemon", linuxAccount)
	}
	uid, err := freeMacUID()
	if err != nil {
		return err
	}
	for _, field := range [][2]string{
		{"UniqueID", uid}, {"PrimaryGroupID", gid}, {"RealName", "seekd daemon"}, {"Password", "*"},
		{"NFSHomeDirectory", "/var/empty"}, {"UserShell", "/usr/bin/false"}, {"IsHidden", "1"},
	} {
		if err := s.run.do(ctx, "dscl", ".", "-create", "/Users/"+macAccount, field[0], field[1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) deleteUser(ctx context.Context) error {
	if _, err := user.Lookup(s.account()); err != nil {
		return ignoreUnknown(err)
	}
	if s.Platform == Launchd {
		return s.run.do(ctx, "dscl", ".", "-delete", "/Users/"+macAccount)
	}
	return s.run.do(ctx, "userdel", linuxAccount)
}

// freeMacUID picks from the range that macOS leaves to the accounts of daemons.
func freeMacUID() (string, error) {
	const first, last = 450, 499
	for id := first; id <= last; id++ {
		uid := strconv.Itoa(id)
		if _, err := user.LookupId(uid); errors.As(err, new(user.UnknownUserIdError)) {
			return uid, nil
		}
	}
	return "", fmt.Errorf("no user id from %d to %d is free; create the user %s yourself", first, last, macAccount)
}

func ignoreUnknown(err error) error {
	if errors.As(err, new(user.UnknownUserError)) || errors.As(err, new(user.UnknownGroupError)) {
		return nil
	}
	return err
}
