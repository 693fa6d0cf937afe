package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
)

// emptyCommand makes this program the empty handler.
const emptyCommand = "serve-empty"

// serveEmpty is the most that any net/http server can do: it looks at nothing,
// and always sends the same reply.
func serveEmpty(path, replyFile string) error {
	reply, err := os.ReadFile(replyFile)
	if err != nil {
		return err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return err
	}
	contentType, length := []string{"application/json"}, []string{strconv.Itoa(len(reply))}
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, length
		w.Write(reply)
	}))
}

// emptyHandler starts the empty handler with the site's reply of median size,
// and returns its load.
func (s *site) emptyHandler() load {
	typical := slices.SortedFunc(slices.Values(s.known), func(a, b known) int { return a.size - b.size })[s.entries/2]
	path, replyFile := filepath.Join(s.home, "empty"), filepath.Join(s.home, "reply.json")
	check(os.WriteFile(replyFile, s.curl(typical.body), 0o600))
	s.server(path, nil, must(os.Executable()), emptyCommand, path, replyFile)
	return load{address: path, connections: connections, searches: []known{typical}}
}

func (s *site) curl(body string) []byte {
	return s.output("curl", "--silent", "--unix-socket", s.socket, "--data", body, "http://seekd/v1/search")
}

const nginxConfig = `
daemon off;
worker_processes 1;
user %[2]s;
pid nginx.pid;
worker_rlimit_nofile 20000;
events { worker_connections 1024; }
http {
	access_log off;
	keepalive_requests 100000000;
	open_file_cache max=16000 inactive=1h;
	open_file_cache_valid 1h;
	client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
	proxy_cache_path cache levels=1 keys_zone=searches:64m inactive=1d use_temp_path=off;
	server {
		listen unix:%[1]s/s;
		location / {
			proxy_pass http://unix:%[1]s/upstream;
			proxy_buffer_size 8k;
			proxy_cache searches;
			proxy_cache_methods POST;
			proxy_cache_key $request_body;
			proxy_cache_lock on;
			proxy_cache_valid 200 1d;
		}
	}
}
`

// nginx starts nginx as a cache of the site's own replies, and returns its load.
func (s *site) nginx() load {
	dir := must(os.MkdirTemp(s.home, "nginx"))
	config, upstream := filepath.Join(dir, "nginx.conf"), filepath.Join(dir, "upstream")
	check(os.WriteFile(config, fmt.Appendf(nil, nginxConfig, dir, must(user.Current()).Username), 0o600))
	l := load{address: filepath.Join(dir, "s"), connections: connections, searches: s.known}
	check(os.Symlink(s.socket, upstream))
	s.server(l.address, nil, "nginx", "-p", dir, "-e", "stderr", "-c", config)
	l.warm()
	check(os.Remove(upstream)) // from here on, a miss is an error
	return l
}
