package daemon

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"
)

// A shortcut is a Unix connection that answers hits before [http.Server] sees them.
//
// For each request the server starts a goroutine to notice the client leaving,
// makes a context, and sets seven deadlines. A search that waits needs that. One
// that the cache answers does not, and it costs as much as the look-up.
//
// So when the server reads for its next request, and what comes is one whole
// search, that goes straight to the handler, as a hurried [Call]. If it is
// answered, the read goes on. All else reaches the server as it came.
type shortcut struct {
	*net.UnixConn
	daemon *Daemon
	client *client

	idle       bool        // the server has finished a request, and not read since
	bufferSize int         // of the server's; a read of less means that it has unread bytes
	open       atomic.Bool // a read is under way that may answer
	reply      shortReply
}

// A shortcutListener's Unix connections are [shortcut]s.
type shortcutListener struct {
	net.Listener
	daemon *Daemon
}

func (l shortcutListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if unixConn, ok := conn.(*net.UnixConn); ok {
		return &shortcut{UnixConn: unixConn, daemon: l.daemon, reply: shortReply{conn: unixConn, header: http.Header{}}}, nil
	}
	return conn, err
}

func (s *shortcut) Read(p []byte) (int, error) {
	s.bufferSize = cmp.Or(s.bufferSize, len(p))
	forRequest := s.idle && len(p) == s.bufferSize
	if s.idle = false; !forRequest {
		return s.UnixConn.Read(p)
	}
	s.open.Store(true)
	defer s.open.Store(false)
	for !s.reply.last {
		if n, err := s.UnixConn.Read(p); err != nil || !s.answer(p[:n]) {
			return n, err
		}
	}
	return 0, io.EOF
}

// Close lets a reply that is under way finish, since a server that shuts down takes
// the connection for idle. The read then ends, and the server closes it again.
func (s *shortcut) Close() error {
	if s.open.Load() {
		return s.CloseRead()
	}
	return s.UnixConn.Close()
}

var parsers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// answer replies to the request in raw, if that takes no waiting.
func (s *shortcut) answer(raw []byte) (answered bool) {
	parser := parsers.Get().(*bufio.Reader)
	defer parsers.Put(parser)
	r, ok := parseSearch(parser, raw)
	if !ok {
		return false
	}
	s.reply.head.Reset()
	clear(s.reply.header)
	c := newCall(&s.reply, r, s.client)
	c.hurried = true
	s.daemon.serve(c)
	return s.reply.head.Len() > 0
}

// parseSearch returns the request in raw, if raw is exactly one search, which the
// server would neither refuse nor treat specially.
func parseSearch(parser *bufio.Reader, raw []byte) (*http.Request, bool) {
	if !bytes.HasPrefix(raw, []byte("POST "+searchPath+" HTTP/1.1\r\n")) && !bytes.HasPrefix(raw, []byte("POST "+batchPath+" HTTP/1.1\r\n")) {
		return nil, false
	}
	unread := bytes.NewReader(raw)
	parser.Reset(unread)
	r, err := http.ReadRequest(parser)
	if err != nil || r.ContentLength != int64(parser.Buffered()+unread.Len()) || r.Host == "" || !httpguts.ValidHostHeader(r.Host) {
		return nil, false
	}
	for name, values := range r.Header {
		mayEnd := name == "Connection" && (len(values) > 1 || !strings.EqualFold(values[0], "keep-alive"))
		if mayEnd || name == "Expect" || !httpguts.ValidHeaderFieldName(name) {
			return nil, false
		}
	}
	return r, true
}

// A shortReply is the [http.ResponseWriter] of a shortcut. It takes a status, and
// then the whole body, which it sends with the head in one system call.
type shortReply struct {
	conn   *net.UnixConn
	header http.Header
	head   bytes.Buffer
	last   bool // the connection is to end
}

func (r *shortReply) Header() http.Header { return r.header }

func (r *shortReply) WriteHeader(status int) {
	r.head.WriteString("HTTP/1.1 " + strconv.Itoa(status) + " " + http.StatusText(status) + "\r\n")
	_ = r.header.Write(&r.head)
	r.head.WriteString("\r\n")
}

func (r *shortReply) Write(body []byte) (int, error) {
	n, err := (&net.Buffers{r.head.Bytes(), body}).WriteTo(r.conn)
	r.last = err != nil || r.header["Connection"] != nil
	return max(int(n)-r.head.Len(), 0), err
}
