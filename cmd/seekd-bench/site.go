package main

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"seekd/cache"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

// A site is one daemon with its own home folder and a cache of the first so many
// queries of the corpus.
type site struct {
	*bench
	entries int
	home    string
	socket  string
	env     []string // as an editor has it: the engine is in config.toml
	engine  *searchtest.Server
	daemon  *exec.Cmd
	client  *socket.Client
	known   []known
	next    int // the first query that has never been asked
}

// known is a cached search, and the results that it must get.
type known struct {
	body string
	size int
	sum  uint32
}

func (b *bench) newSite(entries int) *site {
	home := must(os.MkdirTemp(b.dir, "home"))
	s := &site{bench: b, entries: entries, next: entries, home: home, socket: filepath.Join(home, "s"), engine: b.standIn(searchtest.NewFastCRW())}
	s.env = []string{"HOME=" + home, socket.PathVar + "=" + s.socket, "PATH=" + b.dir + ":" + os.Getenv("PATH")}
	s.client = &socket.Client{Path: s.socket, Start: socket.NoStart}
	s.set("fastcrw.url", s.engine.URL, "fastcrw.rate", "0", "cache.max_size", "4GiB", "log.level", "warn")
	if entries > 0 {
		s.fill()
	}
	s.serve()
	return s
}

// fill writes the entries straight into the cache, under the key that the daemon
// gives a real search.
func (s *site) fill() {
	s.serve()
	must(s.client.Search(context.Background(), socket.Request{Query: query(0)}))
	s.stop()
	store := cache.Open(cache.Options{Dir: filepath.Dir(s.cachePath()), Bounds: cache.Bounds{MaxSize: 4 << 30, Keep: time.Hour}})
	defer store.Close()
	var key cache.Key
	for entry, err := range store.All() {
		key = must(entry, err).Key
	}
	var batch []cache.Entry
	for i := range s.entries {
		key.Query = query(i)
		entry := must(cache.NewEntry(key, search.Answer{Results: rows(key.Query)}, time.Now()))
		s.known = append(s.known, known{fmt.Sprintf(`{"query":%q}`, key.Query), len(entry.Results), crc32.ChecksumIEEE(entry.Results)})
		if batch = append(batch, entry); len(batch) == 200 || i == s.entries-1 {
			must(store.Put(batch...))
			batch = nil
		}
	}
}

func (s *site) cachePath() string { return filepath.Join(s.home, ".cache", "seekd", cache.FileName) }

func (s *site) newQuery() string {
	s.next++
	return query(s.next)
}

// serve starts the daemon.
func (s *site) serve() {
	s.daemon = s.server(s.socket, s.env, s.binary, "serve")
}

func (s *site) stop() {
	s.client.Close()
	end(s.daemon)
}

// set saves settings, given as keys and values in turn.
func (s *site) set(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		s.output(s.binary, "config", "set", pair[0], pair[1])
	}
}

func (s *site) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = s.env
	return cmd
}

// output runs a command to its end.
func (s *site) output(name string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := s.command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		check(fmt.Errorf("%s: %w: %s", cmd, err, stderr.Bytes()))
	}
	return out
}

// server starts a program on the servers' core, and waits until it listens at path.
func (b *bench) server(path string, env []string, program ...string) *exec.Cmd {
	cmd := exec.Command("taskset", append([]string{"-c", serverCore}, program...)...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	check(cmd.Start())
	b.atEnd(func() { end(cmd) })
	for began := time.Now(); ; time.Sleep(200 * time.Microsecond) {
		conn, err := dial(path)
		if err == nil {
			conn.Close()
			return cmd
		}
		if time.Since(began) > 10*time.Second {
			check(fmt.Errorf("%s did not start: %w", program[0], err))
		}
	}
}

func end(cmd *exec.Cmd) {
	if cmd.ProcessState == nil {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	}
}

// contain checks that a reply has the given text.
func contain(reply []byte, want string) {
	if !bytes.Contains(reply, []byte(want)) {
		check(fmt.Errorf("no %q in the reply %.300q", want, reply))
	}
}

// memory returns a line of a process's status, such as VmRSS, in bytes.
func memory(cmd *exec.Cmd, name string) int64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))), name+":")
	return must(strconv.ParseInt(strings.Fields(rest)[0], 10, 64)) << 10
}

// cpuTime returns how long a process's threads have run.
func cpuTime(cmd *exec.Cmd) (total time.Duration) {
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", cmd.Process.Pid))) {
		total += time.Duration(must(strconv.ParseInt(strings.Fields(string(must(os.ReadFile(path))))[0], 10, 64)))
	}
	return total
}
