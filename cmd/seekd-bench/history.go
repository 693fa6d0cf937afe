package main

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"seekd/socket"
)

// recall asks both binaries for the same words: the first two to four of a cached title.
func (b *bench) recall() {
	tasks := times(60, func() task {
		title := strings.Fields(rows(query(rand.IntN(b.entries)))[0].Title)
		return task{strings.Join(title[:2+rand.IntN(3)], " "), title[0]}
	})()
	took := b.alternate(timed(fixed(tasks...), b.large().recallText), timed(fixed(tasks...), b.old().recallText))
	row("Recall in "+count(b.entries)+" searches", seconds, took[0], "0.1.0", took[1], atMost(0.2))
}

// recallText returns the text that recall finds, in lower case.
func (in *instance) recallText(words string) []byte {
	return bytes.ToLower(socket.AppendJSON(nil, must(in.client.Recall(in.ctx, socket.RecallRequest{Query: words})).Data))
}

func (b *bench) imports() {
	row("Import of "+count(b.entries), seconds, b.large().importTime.Seconds(), "0.1.0", b.old().importTime.Seconds(), atMost(1.0/3))
}

// clientMemory compares the commands that print everything, at the two sizes.
func (b *bench) clientMemory() {
	for _, in := range []*instance{b.small(), b.large()} {
		load{socket: in.socket, searches: in.known[:len(in.known)/2]}.warm() // the log would not keep a line for all
	}
	for _, command := range []string{"cache list --limit 0", "log", "cache export"} {
		row("Memory of `"+command+"`", size, b.large().peakMemory(command), "a tenth", b.small().peakMemory(command), atMost(1.2))
	}
}

// peakMemory reads the peak from /proc as the output comes. The figure that wait
// gives would be this program's own, which a child inherits.
func (in *instance) peakMemory(command string) float64 {
	cmd := in.command(in.program, strings.Fields(command)...)
	out := must(cmd.StdoutPipe())
	check(cmd.Start())
	var peak int64
	lines := 0
	for scanner := bufio.NewScanner(out); scanner.Scan(); lines++ {
		if lines%100 == 0 {
			peak = max(peak, procValue(cmd, "status", "VmHWM")<<10)
		}
	}
	check(cmd.Wait())
	require(lines >= len(in.known)/2, "%s printed %d lines", command, lines)
	return float64(peak)
}

// busy times hits while the daemon does a long job.
func (b *bench) busy() {
	in, m := b.large(), b.manuals()
	export := in.writeExport(b.entries, b.entries/5)
	alone := in.p99During(func() { time.Sleep(2 * b.turn) })
	during := func(name string, job func()) {
		row("Hits' p99 during "+name, seconds, in.p99During(job), "alone", alone, under(0.010))
	}
	during("a compaction", func() { in.seekd("cache", "compact") })
	during("an import", func() { in.seekd("cache", "import", export) })
	during("20 page conversions", func() {
		for range b.rounds {
			var reads errgroup.Group
			for _, t := range m.unread(m.large[:20])() {
				reads.Go(func() error {
					return try(func() { timed(fixed(t), in.reader(socket.Miss, ""))() })
				})
			}
			check(reads.Wait())
		}
	})
}

// p99During begins a hit every 2 ms, whether or not the last has been answered, so
// that a stall counts for every caller that it would hold up.
func (in *instance) p99During(job func()) float64 {
	done := make(chan error, 1)
	go func() { done <- try(job) }()
	var hits errgroup.Group
	var mu sync.Mutex
	var took []float64
	for ticks := time.Tick(2 * time.Millisecond); len(done) == 0; <-ticks {
		hits.Go(func() error {
			return try(func() {
				hit := timed(times(1, in.cachedSearch), in.search)()
				mu.Lock()
				defer mu.Unlock()
				took = append(took, hit)
			})
		})
	}
	check(hits.Wait())
	check(<-done)
	return quantile(took, 0.99)
}

// lowerBound compares the daemon's work at the two sizes. It fills new caches, which
// are in the same state, whatever other parts have done.
func (b *bench) lowerBound() {
	var cpu, written []float64
	for _, entries := range []int{b.entries, b.entries / 10} {
		in := b.filledInstance(b.binary, entries)
		writes := func() int64 { return procValue(in.daemon, "io", "wchar") }
		bound, cpuBefore, writesBefore := in.summary().Bytes/10, cpuTime(in.daemon), writes()
		in.set("cache.max_size", strconv.FormatInt(bound, 10))
		last := writesBefore
		b.await("the cache to shrink", 1500*time.Millisecond, func() bool { // the daemon looks every second
			before := last
			last = writes()
			return last-before < 64<<10 && in.summary().Entries <= entries/9
		})
		require(in.summary().Entries > 0, "nothing is left")
		cpu, written = append(cpu, (cpuTime(in.daemon)-cpuBefore).Seconds()), append(written, float64(last-writesBefore))
	}
	row("Lowering the bound by 90%: CPU", seconds, cpu[0], "a tenth", cpu[1], atMost(12))
	row("… writes", size, written[0], "a tenth", written[1], atMost(12))
}
