package service

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
)

// A journal holds the steps that undo an unfinished install.
type journal struct {
	steps []func(context.Context) error
}

func (j *journal) add(step func(context.Context) error) { j.steps = append(j.steps, step) }

// rollBack runs every step, the last first, even if ctx has ended.
func (j *journal) rollBack(ctx context.Context) error {
	var errs []error
	for _, step := range slices.Backward(j.steps) {
		errs = append(errs, step(context.WithoutCancel(ctx)))
	}
	return errors.Join(errs...)
}

// backUp adds a step that restores the file at path as it is now, or removes it
// if there is none now.
func (j *journal) backUp(path string) error {
	target, err := filepath.EvalSymlinks(path) // settings are often links into a repository
	if errors.Is(err, fs.ErrNotExist) {
		j.add(func(context.Context) error { return remove(path) })
		return nil
	}
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	j.add(func(context.Context) error {
		if err := write(target, data, info.Mode().Perm()); err != nil {
			return err
		}
		return ownerOf(info).chown(target)
	})
	return nil
}

// mkdir creates dir if it is missing. Missing parents get the mode 0755.
func (j *journal) mkdir(dir string, perm fs.FileMode) error {
	if exists(dir) {
		return nil
	}
	if err := j.mkdir(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(dir, perm); err != nil {
		return err
	}
	j.add(func(context.Context) error { return removeIfEmpty(dir) })
	return os.Chmod(dir, perm) // whatever the umask
}

// chown gives what is at path to another owner.
func (j *journal) chown(path string, to owner) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	j.add(func(context.Context) error { return ownerOf(info).chown(path) })
	return to.chown(path)
}

// write replaces the file at path in one step.
func write(path string, data []byte, perm fs.FileMode) error {
	return renameio.WriteFile(path, data, perm, renameio.WithStaticPermissions(perm))
}

// remove deletes the file at path, if there is one.
func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func removeIfEmpty(dir string) error {
	if err := remove(dir); !errors.Is(err, syscall.ENOTEMPTY) {
		return err
	}
	return nil
}

func ownerOf(info fs.FileInfo) owner {
	stat := info.Sys().(*syscall.Stat_t)
	return owner{int(stat.Uid), int(stat.Gid)}
}

// chown makes o the owner of those paths that exist. It follows no link.
func (o owner) chown(paths ...string) error {
	for _, path := range paths {
		if err := os.Lchown(path, o.uid, o.gid); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
