package socket

import "golang.org/x/sys/unix"

// SystemPath is the socket of the daemon that serves the whole machine.
// /var/run would not do: it is emptied at boot, and only root could make the
// folder again.
const SystemPath = "/var/db/seekd/seekd.sock"

const (
	maxPathLength = 103
	homeDir       = "Library/Application Support/seekd"
)

// runtimeDirs is empty: macOS has only TMPDIR, which editors change.
func runtimeDirs() []string { return nil }

func peerCredentials(fd int) (uid, pid int, err error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, _ = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) // 0 once the peer has left
	return int(cred.Uid), pid, nil
}
