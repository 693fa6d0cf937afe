package cache

import (
	"errors"
	"path/filepath"
	"syscall"
)

// Remove deletes the files of the cache in dir, which no daemon may have open,
// and dir too if nothing else is in it.
func Remove(dir string) error {
	var errs []error
	for _, suffix := range []string{"", lockSuffix, draftSuffix, asideSuffix, crashSuffix} {
		errs = append(errs, removeFile(filepath.Join(dir, FileName+suffix)))
	}
	_ = syscall.Rmdir(dir) // refused for a folder that is in other use, or a link to one
	return errors.Join(errs...)
}
