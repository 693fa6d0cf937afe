package caller

import (
	"net"
	"os"
	"strconv"

	"seekd/socket"
)

// A Listener identifies each caller by the connection's peer credentials. The identity
// travels in the connection's address, which is all that passes through the listeners
// around this one.
type Listener struct{ net.Listener }

type peerConn struct {
	net.Conn
	addr peerAddr
}

type peerAddr struct {
	net.Addr
	Identity
}

// Accept returns a connection that [IdentityOf] knows.
func (l Listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &peerConn{conn, peerAddr{conn.RemoteAddr(), identify(conn)}}, nil
}

func (c *peerConn) RemoteAddr() net.Addr { return c.addr }

// IdentityOf returns who is at the other end of a connection from a [Listener].
func IdentityOf(conn net.Conn) Identity {
	if peer, ok := conn.RemoteAddr().(peerAddr); ok {
		return peer.Identity
	}
	return Identity{Role: Remote}
}

func identify(conn net.Conn) Identity {
	switch uid, err := socket.PeerUID(conn); {
	case err != nil:
		return Identity{Role: Remote}
	case uid == 0 || uid == os.Geteuid():
		return Identity{Role: Owner, UID: strconv.Itoa(uid)}
	default:
		return Identity{Role: Member, UID: strconv.Itoa(uid)}
	}
}
