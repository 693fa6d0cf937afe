package daemon

import (
	"context"
	"log/slog"
	"net/http"
	"time"
)

// A server is the HTTP server of one listener, with its clients.
type server struct {
	*http.Server
	clients *lobby
}

func (d *Daemon) newServer() *server {
	clients := newLobby(connectionLimit())
	return &server{clients: clients, Server: &http.Server{
		Handler:        http.HandlerFunc(d.serveHTTP),
		ConnContext:    clients.admit,
		ConnState:      clients.observe,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(d.log.Handler(), slog.LevelWarn),
	}}
}

// stop closes the listener, and lets the requests that have begun finish until ctx
// ends. Shutdown alone would not wait for a reply on a [shortcut], and would wait
// for clients that have stalled or never asked anything.
func (s *server) stop(ctx context.Context) {
	shutdown, returned := context.WithCancel(ctx)
	go func() {
		defer returned()
		_ = s.Shutdown(ctx)
	}()
	for late := holdsUp(); ctx.Err() == nil; {
		time.Sleep(5 * time.Millisecond)
		if left := s.clients.dropIf(late); left == 0 && shutdown.Err() != nil {
			return
		}
	}
	_ = s.Close()
	s.clients.dropIf(func(*client) bool { return true }) // they have had their time
}
