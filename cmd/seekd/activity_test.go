package main

import (
	"bufio"
	"strings"
	"testing"

	"seekd/cmd/internal/rig"
)

func TestLogKeepsACallDuringWhichTheDaemonWasKilled(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t, "SEEKD_AUTOSTART=false")
	daemon := h.Serve()
	h.Engine.Hold(t)
	client := h.Spawn(h.Command("search", "in flight"))
	rig.Await(t, "the call", func() bool { return h.Engine.Calls() == 1 })
	daemon.Kill()
	<-client.Exited
	h.Serve()
	if log := h.Must("log", "--sent"); !strings.Contains(log, `interrupted fastcrw`) || !strings.Contains(log, `"in flight"`) {
		t.Errorf("the log has:\n%s", log)
	}
}

func TestLogFollowsUntilTheDaemonStops(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	h.Must("search", "before")
	follower := h.Command("log", "-f", "--json")
	out, err := follower.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	process, lines := h.Spawn(follower), bufio.NewScanner(out)
	want := func(parts ...string) {
		t.Helper()
		lines.Scan()
		for _, part := range parts {
			if !strings.Contains(lines.Text(), part) {
				t.Errorf("%s is not in %q", part, lines.Text())
			}
		}
	}
	want(`"query":"before"`, `"client":"cli"`, `"outcome":"miss"`, `"sent":true`)
	toolCaller(t, h)("web_search", map[string]any{"query": "before"})
	want(`"client":"some-agent"`, `"outcome":"hit"`, `"sent":false`)
	h.Must("stop")
	<-process.Exited
	if !strings.Contains(process.Log(), "the daemon has stopped") {
		t.Errorf("it ended with: %s", process.Log())
	}
}
