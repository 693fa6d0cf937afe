package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
)

// peerCommand makes this program one of the two servers of servePeer.
const peerCommand = "serve-peer"

// servePeer serves the replies in a file of lines, each a request, a tab and its
// reply. With one line it is the empty handler, which looks at nothing: the most
// that net/http can do. With more it looks each request up in a map and checks
// nothing: the most that a cache on net/http can do.
func servePeer(path, file string) error {
	lines, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var last []byte
	replies := map[string][]byte{}
	for line := range bytes.Lines(lines) {
		request, reply, _ := bytes.Cut(line, []byte("\t"))
		replies[string(request)], last = reply, reply
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return err
	}
	contentType := []string{"application/json"}
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := last
		if len(replies) > 1 {
			request, _ := io.ReadAll(r.Body)
			reply = replies[string(request)]
		}
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, []string{strconv.Itoa(len(reply))}
		w.Write(reply)
	}))
}

// peer starts servePeer with the site's replies to searches, and returns its load.
func (s *site) peer(searches []known) load {
	dir := must(os.MkdirTemp(s.home, "peer"))
	path, file := filepath.Join(dir, "s"), filepath.Join(dir, "replies")
	var lines []byte
	for _, k := range searches {
		var reply json.RawMessage
		check(s.client.Do(context.Background(), http.MethodPost, "/v1/search", json.RawMessage(k.body), &reply))
		lines = fmt.Appendf(lines, "%s\t%s\n", k.body, reply)
	}
	check(os.WriteFile(file, lines, 0o600))
	s.server(path, nil, must(os.Executable()), peerCommand, path, file)
	return load{address: path, connections: connections, searches: searches}
}

// typical returns the site's search whose reply is of median size.
func (s *site) typical() []known {
	bySize := slices.SortedFunc(slices.Values(s.known), func(a, b known) int { return a.size - b.size })
	return bySize[s.entries/2:][:1]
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
