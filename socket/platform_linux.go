package socket

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// SystemPath is the socket of the daemon that serves the whole machine.
const SystemPath = "/run/seekd/seekd.sock"

const (
	maxPathLength = 107
	homeDir       = ".local/state/seekd"
)

// runtimeDirs lists the folders made for a user's sockets, best first.
func runtimeDirs() []string {
	dirs := []string{"/run/user/" + strconv.Itoa(os.Geteuid())}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(dir) {
		return append([]string{dir}, dirs...)
	}
	return dirs
}

func peerCredentials(fd int) (uid, pid int, err error) {
	cred, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(cred.Uid), int(cred.Pid), nil
}
