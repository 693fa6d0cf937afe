package daemon

import (
	"net"
	"net/http"
)

// oneWrite is the longest body that fits, with our headers, in net/http's buffer.
// It sends a longer one in two system calls, and the second costs more than the
// look-up did.
const oneWrite = 4096 - 96

// A corkListener's Unix connections are [corkConn]s.
type corkListener struct{ net.Listener }

func (l corkListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if unixConn, ok := conn.(*net.UnixConn); ok {
		return &corkConn{UnixConn: unixConn}, nil
	}
	return conn, err
}

// A corkConn can hold one write back, and send it with the next.
type corkConn struct {
	*net.UnixConn
	corked bool
	held   []byte
}

func (c *corkConn) Write(p []byte) (int, error) {
	switch {
	case c.corked:
		c.corked, c.held = false, append(c.held, p...)
		return len(p), nil
	case len(c.held) == 0:
		return c.UnixConn.Write(p)
	}
	both := net.Buffers{c.held, p}
	c.held = c.held[:0]
	if _, err := both.WriteTo(c.UnixConn); err != nil {
		return 0, err
	}
	return len(p), nil
}

// writeBody writes a whole body to w, whose connection is conn.
func writeBody(w http.ResponseWriter, conn net.Conn, body []byte) {
	c, ok := conn.(*corkConn)
	if !ok || len(body) <= oneWrite {
		w.Write(body)
		return
	}
	c.corked = true
	w.Write(body)
	_ = http.NewResponseController(w).Flush()
	if c.corked = false; len(c.held) > 0 { // there was no second write after all
		_, _ = c.Write(nil)
	}
}
