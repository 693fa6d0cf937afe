package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// hits measures rates, with the servers on one core and the load on the other.
func (b *bench) hits() {
	defer pin(bothCores)
	for _, filled := range []*instance{b.small(), b.large()} {
		pin(serverCore)
		plain := filled.clone("SEEKD_ACTIVITY_KEEP=0")
		ruled := filled.clone("SEEKD_BLOCK_WORDS=bluejay,corp.internal,project falcon",
			"SEEKD_BLOCK_SITES=pinterest.com,quora.com,w3schools.com", "CRW_API_KEY="+rand.Text())
		require(bytes.Contains(ruled.curl("/v1/search", `{"query":"bluejay"}`), []byte("block_words")), "the rules are not in force")
		empty, emptyServer := plain.startEmptyHandler()
		nginx, nginxServer := plain.startNginx()
		pin(loadCore)
		syscall.Sync() // or files would be written back during someone's turn
		plain.load(0).warm()
		ruled.load(0).warm()
		rates := b.alternate(empty.rate(b.turn), plain.load(0).rate(b.turn), ruled.load(0).rate(b.turn), ruled.load(8).rate(b.turn), nginx.rate(b.turn))
		row("Hits in "+count(len(filled.known))+" searches", perSecond, rates[1], "empty handler", rates[0], atLeast(0.6))
		row("… with rules and log", perSecond, rates[2], "empty handler", rates[0], atLeast(0.5))
		row("… time for each", seconds, 1/rates[2], "without", 1/rates[1], atMost(1.15))
		row("… in batches of 8", perSecond, rates[3], "nginx", rates[4], atLeast(1.5))
		for _, server := range []*exec.Cmd{emptyServer, nginxServer, plain.daemon, ruled.daemon} {
			end(server)
		}
		check(errors.Join(os.RemoveAll(plain.home), os.RemoveAll(ruled.home)))
	}
}

// clone starts another daemon, with more variables, on a copy of the cache.
func (in *instance) clone(env ...string) *instance {
	other := in.newInstance(in.program)
	check(os.CopyFS(filepath.Join(other.home, ".cache"), os.DirFS(filepath.Join(in.home, ".cache"))))
	other.known = in.known
	return other.serve(env...)
}

func (in *instance) load(batch int) load { return load{in.socket, batch, in.known} }

// emptyHandlerCommand makes this program serve the empty handler.
const emptyHandlerCommand = "serve-empty-handler"

// serveEmptyHandler sends one reply whatever is asked: the most that net/http can do.
func serveEmptyHandler(path string, reply []byte) error {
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

// startEmptyHandler serves the instance's reply of median size.
func (in *instance) startEmptyHandler() (load, *exec.Cmd) {
	bySize := slices.SortedFunc(slices.Values(in.known), func(a, b known) int { return a.size - b.size })
	l := load{socket: filepath.Join(in.home, "empty"), searches: bySize[len(bySize)/2:][:1]}
	server := exec.Command(must(os.Executable()), emptyHandlerCommand, l.socket, string(in.curl("/v1/search", l.searches[0].body)))
	in.startServer(server, l.socket)
	return l, server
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

// startNginx starts nginx as a cache of the instance's own replies.
func (in *instance) startNginx() (load, *exec.Cmd) {
	dir := must(os.MkdirTemp(in.home, "nginx"))
	config, upstream := filepath.Join(dir, "nginx.conf"), filepath.Join(dir, "upstream")
	check(os.WriteFile(config, fmt.Appendf(nil, nginxConfig, dir, must(user.Current()).Username), 0o600))
	check(os.Symlink(in.socket, upstream))
	l := load{socket: filepath.Join(dir, "s"), searches: in.known}
	server := exec.Command("nginx", "-p", dir, "-e", "stderr", "-c", config)
	in.startServer(server, l.socket)
	l.warm()
	check(os.Remove(upstream)) // from here on, a miss is an error
	return l, server
}
