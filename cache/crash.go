package cache

import (
	"bytes"
	"os"
	"runtime/debug"
	"strings"
)

const (
	boltModule   = "go.etcd.io/bbolt"
	crashReserve = 8 << 10 // enough of a report to tell whom it blames
)

// watchCrashes sends this process's crash output to path, and reports whether
// the last process to do so died inside bbolt. Some damage, such as a page that
// points at itself, ends in a fatal error that Go cannot recover from. A process
// that was killed writes nothing, so a good file is not blamed for that.
func watchCrashes(path string) (diedInBolt bool) {
	report, _ := os.ReadFile(path)
	if f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		// The report overwrites these blanks, so that a full disk cannot lose it.
		_ = f.Truncate(crashReserve)
		_, _ = f.WriteAt(bytes.Repeat([]byte(" "), crashReserve), 0)
		_ = debug.SetCrashOutput(f, debug.CrashOptions{}) // it keeps a descriptor of its own
		f.Close()
	}
	return blamesBolt(string(report))
}

// blamesBolt reports whether the goroutine that crashed, which a report gives
// first, was in bbolt. A signal that someone sent blames nobody.
func blamesBolt(report string) bool {
	if strings.HasPrefix(report, "SIGQUIT") || strings.HasPrefix(report, "SIGABRT") {
		return false
	}
	if strings.HasPrefix(report, "panic: "+runawayReport) {
		return true
	}
	_, stacks, _ := strings.Cut(report, "\ngoroutine ")
	crashed, _, _ := strings.Cut(stacks, "\n\n")
	return strings.Contains(crashed, boltModule)
}
