// Seekd-bench measures the built binary beside its peers, and prints the table in
// docs/dev/performance.md. Contenders take turns, round after round, and every reply
// is checked. Servers run on one core and the load on another.
//
// It needs Linux, two cores, and these on the PATH: taskset, nginx, curl,
// mcp-searxng, node, nvim, emacs and valkey-server. .ci/run install provides them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"seekd/cmd/internal/rig"
)

const serverCore, loadCore = "0", "1"

// A part is a group of measurements that can be run alone.
type part struct {
	name string
	run  func(*bench)
}

// parts are in an order in which none spoils the cache for the next.
func parts() []part {
	return []part{
		{"hits", (*bench).hits},
		{"idle", (*bench).idle},
		{"start", (*bench).starts},
		{"cli", (*bench).commandLine},
		{"mcp", (*bench).mcp},
		{"plugins", (*bench).plugins},
		{"recall", (*bench).recall},
		{"tcp", (*bench).tcp},
		{"valkey", (*bench).valkey},
		{"manage", (*bench).manage},
		{"misses", (*bench).misses},
	}
}

func main() {
	if len(os.Args) == 4 && os.Args[1] == peerCommand {
		fmt.Fprintln(os.Stderr, servePeer(os.Args[2], os.Args[3]))
		os.Exit(1)
	}
	b := new(bench)
	small := flag.Int("small", 10_000, "entries in the small cache")
	large := flag.Int("large", 100_000, "entries in the large cache")
	only := flag.String("only", "", "the `parts` to run, with commas between; all if empty")
	flag.IntVar(&b.rounds, "rounds", 7, "turns that each contender gets; the median counts")
	flag.DurationVar(&b.turn, "turn", time.Second, "the length of one turn under load")
	flag.Parse()
	if err := b.run(*small, *large, *only); err != nil {
		fmt.Fprintln(os.Stderr, "seekd-bench:", err)
		os.Exit(1)
	}
}

// A bench is one run. Like a test, it ends at the first thing that goes wrong:
// see check.
type bench struct {
	rounds int
	turn   time.Duration

	dir, binary string
	sites       []*site // small, large
	cleanups    []func()
	interrupted chan os.Signal
}

type failure struct{ error }

// check ends the run if err is not nil.
func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) run(small, large int, only string) (err error) {
	b.interrupted = make(chan os.Signal, 1)
	signal.Notify(b.interrupted, os.Interrupt, syscall.SIGTERM)
	defer func() {
		for _, cleanup := range slices.Backward(b.cleanups) {
			cleanup()
		}
		if p := recover(); p != nil {
			f, ok := p.(failure)
			if err = f.error; !ok {
				panic(p)
			}
		}
	}()
	chosen := slices.DeleteFunc(parts(), func(p part) bool { return only != "" && !slices.Contains(strings.Split(only, ","), p.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("there is no part %q", only)
	}
	b.dir = must(os.MkdirTemp("/tmp", "seekd-bench"))
	b.atEnd(func() { os.RemoveAll(b.dir) })
	b.binary = must(rig.Build(b.dir))
	check(exec.Command("taskset", "-a", "-p", "-c", loadCore, strconv.Itoa(os.Getpid())).Run())
	b.sites = []*site{b.newSite(small), b.newSite(large)}

	fmt.Print("| Path | Entries | seekd | Beside | Ratio | Target |\n|---|--:|--:|---|--:|---|\n")
	for _, p := range chosen {
		p.run(b)
	}
	return nil
}

func (b *bench) atEnd(cleanup func()) { b.cleanups = append(b.cleanups, cleanup) }

// alternate gives each contender a turn, round after round, and returns the
// median of each.
func (b *bench) alternate(contenders ...func() sample) []sample {
	samples := make([][]sample, len(contenders))
	for range b.rounds {
		for i, contender := range contenders {
			if len(b.interrupted) > 0 {
				check(errors.New("interrupted"))
			}
			samples[i] = append(samples[i], contender())
		}
	}
	medians := make([]sample, len(contenders))
	for i := range medians {
		medians[i] = median(samples[i])
	}
	return medians
}
