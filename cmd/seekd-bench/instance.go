package main

import (
	"bytes"
	"encoding/json"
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

	"golang.org/x/sys/unix"

	"seekd/socket"
)

// An instance is one daemon with its own home folder.
type instance struct {
	*bench
	program, home, socket string
	env                   []string // as an editor has it: the settings are in config.toml
	daemon                *exec.Cmd
	client                *socket.Client

	known      []known // the first so many queries of the corpus
	importTime time.Duration
}

// known is a cached search, and the results that it must get.
type known struct {
	body string
	size int
	sum  uint32
}

// newInstance returns an instance with an empty cache, whose daemon has yet to be started.
func (b *bench) newInstance(program string) *instance {
	home := must(os.MkdirTemp(b.dir, "home"))
	in := &instance{bench: b, program: program, home: home, socket: filepath.Join(home, "s")}
	in.env = []string{"HOME=" + home, socket.PathVar + "=" + in.socket, "PATH=" + b.dir + ":" + os.Getenv("PATH")}
	in.client = &socket.Client{Path: in.socket, Start: socket.NoStart}
	in.set("fastcrw.url", b.engine.URL)
	in.set("cache.max_size", "4GiB")
	in.set("log.level", "error")
	if program == b.binary {
		in.set("read.allow_private", "127.0.0.1")
		in.set("read.rate", "0")
		in.set("read.max_size", "4GiB")
	}
	return in
}

// filledInstance returns a running instance that has imported so many searches.
func (b *bench) filledInstance(program string, entries int) *instance {
	in := b.newInstance(program).serve()
	export := in.writeExport(0, entries)
	syscall.Sync() // or the import's own syncs would wait for earlier writes
	in.importTime = elapsed(func() { in.seekd("cache", "import", export) })
	check(os.Remove(export))
	require(in.summary().Entries == entries+1, "after an import of %d the cache is %+v", entries, in.summary())
	for i := range entries {
		results := must(rows(query(i)).MarshalJSON())
		body := fmt.Sprintf(`{"query":%q,"client":"opencode","project":"/home/user/src/app"}`, query(i))
		in.known = append(in.known, known{body, len(results), crc32.ChecksumIEEE(results)})
	}
	return in
}

// writeExport writes a range of the corpus to a file, in the form in which the daemon
// exports a real search, and returns its path.
func (in *instance) writeExport(first, count int) string {
	must(in.client.Search(in.ctx, socket.Request{Query: "the template"}))
	var record socket.Record
	check(json.Unmarshal(in.seekd("cache", "export", "--query", "the template"), &record))
	file := must(os.CreateTemp(in.home, "export"))
	defer file.Close()
	for i := range count {
		record.Query, record.FetchedAt = query(first+i), time.Now()
		record.Results = rows(record.Query)
		must(file.Write(append(socket.AppendJSON(nil, record), '\n')))
	}
	return file.Name()
}

// serve starts the daemon, with more variables.
func (in *instance) serve(env ...string) *instance {
	in.daemon = in.command(in.program, "serve")
	in.daemon.Env = slices.Concat(env, in.env)
	in.startServer(in.daemon, in.socket)
	return in
}

func (in *instance) summary() socket.CacheSummary { return must(in.client.Status(in.ctx)).Cache }

func (in *instance) set(key, value string) { in.seekd("config", "set", key, value) }

func (in *instance) seekd(args ...string) []byte { return output(in.command(in.program, args...)) }

func (in *instance) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = in.env, in.home
	return cmd
}

// output runs a command to its end.
func output(cmd *exec.Cmd) []byte {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require(err == nil, "%s: %v: %s", cmd, err, stderr.Bytes())
	return out
}

// startServer starts cmd, and waits until it listens at path.
func (b *bench) startServer(cmd *exec.Cmd, path string) {
	cmd.Stderr = os.Stderr
	check(cmd.Start())
	b.atEnd(func() { end(cmd) })
	b.await(cmd.Path+" to start", 10*time.Millisecond, func() bool { return try(func() { syscall.Close(dial(path)) }) == nil })
}

func (b *bench) await(what string, interval time.Duration, done func() bool) {
	for began := time.Now(); !done(); time.Sleep(interval) {
		check(b.ctx.Err())
		require(time.Since(began) < 2*time.Minute, "gave up waiting for %s", what)
	}
}

func end(cmd *exec.Cmd) {
	if cmd.ProcessState == nil {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	}
}

// procValue returns a named number from one of a process's files in /proc, or 0 if it has ended.
func procValue(cmd *exec.Cmd, file, name string) (value int64) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", cmd.Process.Pid, file))
	if _, rest, found := strings.Cut(string(text), name+":"); found {
		value = must(strconv.ParseInt(strings.Fields(rest)[0], 10, 64))
	}
	return value
}

// cpuTime returns how long a process's threads have run, those that have ended included.
func cpuTime(cmd *exec.Cmd) time.Duration {
	var t unix.Timespec
	check(unix.ClockGettime(int32(^cmd.Process.Pid<<3|2), &t)) // the clock that clock_getcpuclockid gives
	return time.Duration(t.Nano())
}
