package daemon

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

// tcpHeaderTimeout is how long a stranger on the network may hold a connection.
const tcpHeaderTimeout = 10 * time.Second

// A tcpListener is the daemon's second door, open while tcp.listen says so.
type tcpListener struct {
	running sync.WaitGroup

	mu       sync.Mutex
	ended    bool
	settings config.TCP // those it was opened with, less the token
	url      string
	listener net.Listener
	server   *server // nil while it is closed
}

// followTCP opens, moves or closes the listener to match the settings. It returns
// its URL if it is open, or else why it is not, if it should be.
func (d *Daemon) followTCP() (url string, err error) {
	want := d.currentViews().own.settings.TCP
	err = want.Check()
	want.Token = "" // each request looks it up
	t := &d.tcp
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil || want != t.settings {
		t.close(context.Background())
	}
	if err != nil || want.Listen == "" || t.server != nil || t.ended {
		return t.url, err
	}
	l, url, err := listenTCP(want)
	if err != nil {
		return "", err
	}
	server := d.newServer()
	server.Handler, server.ReadHeaderTimeout = http.HandlerFunc(d.serveTCP), tcpHeaderTimeout
	server.ErrorLog = slog.NewLogLogger(d.log.Handler(), slog.LevelDebug) // any port scan fails a handshake
	t.settings, t.url, t.listener, t.server = want, url, l, server
	t.running.Go(func() { _ = server.Serve(l) })
	d.log.Info("serving over TCP", "url", url)
	return url, nil
}

func (d *Daemon) tcpChore() func() {
	report := d.troubleLog("the TCP listener")
	return func() {
		_, err := d.followTCP()
		report(err)
	}
}

func listenTCP(s config.TCP) (_ net.Listener, url string, _ error) {
	// It is read for each handshake, so a renewed certificate needs no restart.
	certificate := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
		return &pair, err
	}
	if s.CertFile != "" {
		if _, err := certificate(nil); err != nil {
			return nil, "", fmt.Errorf("tcp.cert_file and tcp.key_file cannot be used: %w", err)
		}
	}
	l, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return nil, "", fmt.Errorf("tcp.listen cannot be used: %w", err)
	}
	if s.CertFile == "" {
		return l, "http://" + l.Addr().String(), nil
	}
	return tls.NewListener(l, &tls.Config{GetCertificate: certificate}), "https://" + l.Addr().String(), nil
}

// close frees the port at once, and lets requests finish for a time, or until ctx
// ends. The caller holds t.mu.
func (t *tcpListener) close(ctx context.Context) {
	server := t.server
	if server == nil {
		return
	}
	_ = t.listener.Close()
	t.server, t.url = nil, ""
	t.running.Go(func() {
		ctx, cancel := context.WithTimeout(ctx, socket.DrainTimeout)
		defer cancel()
		server.stop(ctx)
	})
}

// end closes the listener for good.
func (t *tcpListener) end(ctx context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	t.close(ctx)
}

func (t *tcpListener) isOpen() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.server != nil
}

// serveTCP tells a caller without the token nothing else, not even what routes
// there are. One with it is [Remote], as is every caller that the kernel cannot name.
func (d *Daemon) serveTCP(w http.ResponseWriter, r *http.Request) {
	if err := d.admitTCP(r.Header); err != nil {
		w.Header().Set("WWW-Authenticate", `Bearer realm="seekd"`)
		w.Header().Set("Connection", "close")
		c := newCall(w, r, clientOf(r.Context()))
		defer c.release()
		c.fail(err)
		return
	}
	d.serveHTTP(w, r)
}

// admitTCP checks the token, and leaves in the header only the variables that a
// caller from elsewhere may set.
func (d *Daemon) admitTCP(header http.Header) error {
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return search.Errorf(search.Unauthorized, "seekd needs its tcp.token as the API key, in the header Authorization: Bearer TOKEN")
	}
	if !isToken(strings.TrimSpace(token), d.currentViews().own.settings.TCP.Token) {
		return search.Errorf(search.Unauthorized, "the token is not this daemon's tcp.token")
	}
	defaults, err := d.options.Settings.RequestDefaults(header.Get(socket.VariablesHeader))
	if err != nil {
		return search.Classify(err, search.InvalidRequest)
	}
	header.Set(socket.VariablesHeader, defaults)
	return nil
}

// isToken compares digests, so that its time tells nothing, not even the length.
func isToken(given string, token search.Secret) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token.Reveal()))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && token != ""
}
