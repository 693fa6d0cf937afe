package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"seekd/cmd/internal/rig"
	"seekd/socket"
)

// A reader is a running program that reads pages.
type reader struct {
	pid int
	// read returns "" for a page that the program refuses, and an error if the program fails.
	read func(url string) (string, error)
	stop func()
}

// cpuSeconds returns the CPU time of all the program's threads.
func (r *reader) cpuSeconds() float64 {
	var t unix.Timespec
	// This is the clock that Linux's clock_getcpuclockid gives for a process.
	if err := unix.ClockGettime(int32(^r.pid<<3|2), &t); err != nil {
		panic(err)
	}
	return time.Duration(t.Nano()).Seconds()
}

func startSeekd(ctx context.Context, home string) (*reader, error) {
	binary, err := rig.Build(home)
	if err != nil {
		return nil, err
	}
	client := &socket.Client{Path: filepath.Join(home, "seekd.sock"), Start: socket.NoStart}
	daemon := exec.Command(binary, "serve")
	daemon.Env = []string{"HOME=" + home, "SEEKD_SOCKET=" + client.Path, "SEEKD_READ_ALLOW_PRIVATE=127.0.0.1", "SEEKD_READ_RATE=0"}
	if err := daemon.Start(); err != nil {
		return nil, err
	}
	r := &reader{pid: daemon.Process.Pid}
	r.stop = func() {
		_ = daemon.Process.Signal(os.Interrupt)
		_ = daemon.Wait()
	}
	r.read = func(url string) (string, error) {
		reply, err := client.Read(ctx, socket.ReadRequest{URL: url})
		if refusal, ok := errors.AsType[*socket.Error](err); ok && refusal.Code == "unreadable" {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		return reply.Data.Markdown, nil
	}
	for range 100 {
		if _, err = client.Health(ctx); err == nil {
			return r, nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	r.stop()
	return nil, fmt.Errorf("seekd did not start: %w", err)
}

// startCRW starts crw-mcp with no browser and no pacing, and with site as its only backend.
func startCRW(ctx context.Context, home, site string) (*reader, error) {
	server := exec.Command("crw-mcp")
	server.Dir = home
	server.Env = []string{
		"HOME=" + home, "CRW_LOCAL=1", "CRW_ALLOW_LOOPBACK_FOR_TESTS=1", "CRW_CRAWLER__REQUESTS_PER_SECOND=0", "CRW_RENDERER__MODE=none",
		"CRW_RENDERER__LIGHTPANDA__WS_URL=ws" + site[len("http"):] + "/", "CRW_SEARCH__SEARCH_BACKEND_URL=" + site,
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "seekd-bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return nil, fmt.Errorf("starting crw-mcp: %w", err)
	}
	read := func(url string) (string, error) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "crw_scrape", Arguments: map[string]any{"url": url, "maxLength": 0, "deadlineMs": 60_000}})
		if err != nil || len(result.Content) == 0 {
			return "", err
		}
		text, ok := result.Content[0].(*mcp.TextContent)
		if !ok {
			return "", errors.New("crw-mcp did not reply with text")
		}
		return cmp.Or(gjson.Get(text.Text, "markdown").Str, gjson.Get(text.Text, "data.markdown").Str), nil
	}
	return &reader{pid: server.Process.Pid, read: read, stop: func() { session.Close() }}, nil
}
