package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// A turn is one contender's share of a round. It returns seconds, or a rate.
type turn func() float64

// alternate gives each contender a turn, round after round, and returns the
// median of each.
func (b *bench) alternate(contenders ...turn) (medians []float64) {
	samples := make([][]float64, len(contenders))
	for range b.rounds {
		for i, contender := range contenders {
			check(b.ctx.Err())
			samples[i] = append(samples[i], contender())
		}
	}
	for _, values := range samples {
		medians = append(medians, quantile(values, 0.5))
	}
	return medians
}

// A task is something to ask for, and text that the reply must have.
type task struct{ ask, want string }

// timed returns the turn of a contender that does each of some tasks. The median counts.
func timed(tasks func() []task, do func(ask string) []byte) turn {
	return func() float64 {
		var times []float64
		for _, t := range tasks() {
			var reply []byte
			times = append(times, elapsed(func() { reply = do(t.ask) }).Seconds())
			require(bytes.Contains(reply, []byte(t.want)), "no %q in the reply to %s: %.300q", t.want, t.ask, reply)
		}
		return quantile(times, 0.5)
	}
}

// times returns a list of n tasks, which next makes anew for each turn.
func times(n int, next func() task) func() []task {
	return func() (tasks []task) {
		for range n {
			tasks = append(tasks, next())
		}
		return tasks
	}
}

func fixed(tasks ...task) func() []task { return func() []task { return tasks } }

func elapsed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)))]
}

func perSecond(rate float64) string { return count(int(rate/100)*100) + "/s" }

func size(n float64) string { return humanize.Bytes(uint64(n)) }

func seconds(s float64) string {
	if s >= 1 {
		return fmt.Sprintf("%.1f s", s)
	}
	return fmt.Sprintf("%.3g ms", s*1000)
}

func count(n int) string { return humanize.Comma(int64(n)) }

// A target is a range for the ratio of two figures or, if absolute, for ours alone.
type target struct {
	least, most float64
	absolute    bool
}

func atLeast(ratio float64) target { return target{least: ratio} }
func atMost(ratio float64) target  { return target{most: ratio} }
func under(limit float64) target   { return target{most: limit, absolute: true} }

// row prints a line of the table. Where peer is empty, ours stands alone.
func row(path string, unit func(float64) string, ours float64, peer string, theirs float64, targets ...target) {
	beside, ratio := "|", ours/theirs
	if peer != "" {
		beside = fmt.Sprintf("%s, %s|%.2f", peer, unit(theirs), ratio)
	}
	var verdicts []string
	for _, t := range targets {
		text, met := fmt.Sprintf("≥%g", t.least), ratio >= t.least
		if t.absolute {
			text, met = "<"+unit(t.most), ours < t.most
		} else if t.most > 0 {
			text, met = fmt.Sprintf("≤%.3g", t.most), ratio <= t.most
		}
		verdicts = append(verdicts, text+map[bool]string{false: " **missed**"}[met])
	}
	fmt.Printf("|%s|%s|%s|%s|\n", path, unit(ours), beside, strings.Join(verdicts, ", "))
}
