package plugins

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
	"github.com/kballard/go-shellquote"
)

// commandTimeout bounds one run of a host's own command.
const commandTimeout = 2 * time.Minute

// A Plan is a list of changes, in the order in which they are safe to make.
type Plan []Change

// A Change is one command of the host's to run, or else one file to write or
// remove.
type Change struct {
	Command []string

	Path string
	// Before and After are the file's contents, nil if it is absent.
	Before, After []byte
	// Own says that the file is seekd's rather than the user's.
	Own bool
	// CopyOf, if set, is the file of the user's that this one keeps as it was.
	CopyOf string
	// root is the highest folder that goes with the file if it is left empty.
	root string
	// private says that a new file is for its owner alone.
	private bool
}

// Apply makes the changes, calling done after each, and stops at the first that
// fails. Planning again then gives what is left.
func (p Plan) Apply(ctx context.Context, done func(Change)) error {
	for _, c := range p {
		if err := c.apply(ctx); err != nil {
			return err
		}
		done(c)
	}
	return nil
}

func (c Change) apply(ctx context.Context) error {
	if c.Command != nil {
		_, err := run(ctx, c.Command)
		return err
	}
	now, err := read(c.Path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, c.Before) {
		return fmt.Errorf("%s changed meanwhile and was left alone; try again", c.Path)
	}
	if c.After != nil {
		return write(c.Path, c.After, c.mode())
	}
	if !c.Own {
		return os.Remove(follow(c.Path))
	}
	if err := os.Remove(c.Path); err != nil {
		return err
	}
	for dir := filepath.Dir(c.Path); strings.HasPrefix(dir, c.root); dir = filepath.Dir(dir) {
		_ = syscall.Rmdir(dir) // fails, as it should, unless dir is empty
	}
	return nil
}

func (c Change) mode() fs.FileMode {
	if c.private {
		return 0o600
	}
	return 0o644
}

// run runs a host's program and returns what it printed.
func run(ctx context.Context, argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", CommandLine(argv), err, bytes.TrimSpace(out))
	}
	return string(out), nil
}

// CommandLine writes a command so that it can be pasted into a shell.
func CommandLine(argv []string) string { return shellquote.Join(argv...) }

// read returns a file's contents, which are nil only if there is no file.
func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// write replaces a file in one step, keeping its mode and owner. If path is a
// link, it replaces what that leads to.
func write(path string, data []byte, modeIfNew fs.FileMode) error {
	path = follow(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(modeIfNew), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer file.Cleanup() //nolint:errcheck // it does nothing once the file is in place
	if info, err := os.Stat(path); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = file.Chown(int(stat.Uid), int(stat.Gid)) // only root may, and only root needs to
		}
	}
	if _, err := file.Write(data); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return file.CloseAtomicallyReplace()
}

// follow resolves links, also one to a file that is yet to be made. The caller
// has read path, so the links do not loop.
func follow(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return follow(target)
}

// edit plans to replace the contents of a user's file.
func edit(path string, before, after []byte) (Plan, error) {
	if after == nil && before == nil || after != nil && bytes.Equal(before, after) {
		return nil, nil
	}
	if err := checkWritable(path); err != nil {
		return nil, err
	}
	return Plan{{Path: path, Before: before, After: after}}, nil
}

// checkWritable refuses a file that is marked read-only, as those that Nix manages are.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// own plans to give a file of seekd's these contents, or to remove it if they
// are nil, and with it the empty folders up to root.
func own(root, name string, after []byte) (Plan, error) {
	path := filepath.Join(root, name)
	before, err := read(path)
	if err != nil || (before == nil) == (after == nil) && bytes.Equal(before, after) {
		return nil, err
	}
	return Plan{{Path: path, Before: before, After: after, Own: true, root: root}}, nil
}

// ownPrivately is own for a file that may hold a key.
func ownPrivately(root, name string, after []byte) (Plan, error) {
	plan, err := own(root, name, after)
	for i := range plan {
		plan[i].private = true
	}
	return plan, err
}

// A FileError says why a user's file cannot be edited, and what to do by hand.
type FileError struct {
	Path string
	Err  error
	// Verb is "add", "change", "remove" or "run", and Snippet what it applies to.
	Verb, Snippet string
}

func (e *FileError) Error() string { return e.Path + " was left alone: " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }
