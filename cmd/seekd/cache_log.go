package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// eraseLoggedQueries takes the debug lines, which alone hold queries, out of the
// given logs and their older parts. A path may be empty, or lead to no file.
func eraseLoggedQueries(paths ...string) (err error) {
	for _, path := range paths {
		if path != "" {
			err = errors.Join(err, dropDebugLines(path), dropDebugLines(path+".1"))
		}
	}
	return err
}

// dropDebugLines rewrites the file in place, since the daemon has it open.
func dropDebugLines(path string) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	isDebug := func(line []byte) bool { return bytes.Contains(line, []byte(" DBG ")) }
	log, err := os.ReadFile(path)
	if err != nil || !isDebug(log) {
		return err
	}
	return os.WriteFile(path, slices.Concat(slices.DeleteFunc(slices.Collect(bytes.Lines(log)), isDebug)...), 0o600)
}
