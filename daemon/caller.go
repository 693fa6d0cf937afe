package daemon

import (
	"net"
	"os"
	"strconv"

	"seekd/search"
	"seekd/socket"
)

// A Circle is how close to the daemon a caller stands. What is open to one
// circle is open to those within it.
type Circle int

// The circles, from the inside out.
const (
	// Owner is root and the user whom the daemon runs as. Only they may see
	// history, manage the daemon, or search local files.
	Owner Circle = iota
	// Member is any other user whom the socket lets in.
	Member
	// Remote is a caller who is no known user of this machine.
	Remote
)

// A Caller is who is at the other end of a connection.
type Caller struct {
	Circle Circle
	UID    string // empty if Remote
}

// must is the one check of rights. what completes "only the owner may".
func (c Caller) must(within Circle, what string) error {
	switch {
	case c.Circle <= within:
		return nil
	case c.Circle == Remote:
		return search.Errorf(search.Forbidden, "nobody may %s over TCP; do it on the daemon's machine, through its socket", what)
	default:
		return search.Errorf(search.Forbidden, "only root and the daemon's owner may %s", what)
	}
}

// callerOn asks the kernel who is at the other end of conn.
func callerOn(conn net.Conn) Caller {
	switch uid, err := socket.PeerUID(conn); {
	case err != nil:
		return Caller{Circle: Remote}
	case uid == 0 || uid == os.Geteuid():
		return Caller{Circle: Owner, UID: strconv.Itoa(uid)}
	default:
		return Caller{Circle: Member, UID: strconv.Itoa(uid)}
	}
}
