package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
)

// A sample is what one turn measured.
type sample struct {
	rate     float64 // look-ups a second
	p50, p99 time.Duration
}

func summarize(times []time.Duration, rate float64) sample {
	return sample{rate, quantile(times, 0.5), quantile(times, 0.99)}
}

// timed returns the turn of a contender that does something n times.
func timed(n int, do func()) func() sample {
	return func() sample {
		times := make([]time.Duration, n)
		for i := range times {
			times[i] = elapsed(do)
		}
		return summarize(times, 0)
	}
}

func elapsed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

func median(samples []sample) sample {
	var rates []float64
	var p50s, p99s []time.Duration
	for _, s := range samples {
		rates, p50s, p99s = append(rates, s.rate), append(p50s, s.p50), append(p99s, s.p99)
	}
	return sample{quantile(rates, 0.5), quantile(p50s, 0.5), quantile(p99s, 0.5)}
}

func quantile[T cmp.Ordered](values []T, q float64) T {
	slices.Sort(values)
	return values[int(q*float64(len(values)))]
}

// A figure is a number with its unit.
type figure struct {
	value float64
	text  string
}

func perSecond(rate float64) figure { return figure{rate, humanize.Comma(int64(rate/100)*100) + "/s"} }

func lasting(d time.Duration) figure {
	if d >= time.Second {
		return figure{d.Seconds(), fmt.Sprintf("%.1f s", d.Seconds())}
	}
	return figure{d.Seconds(), fmt.Sprintf("%.3g ms", d.Seconds()*1000)}
}

func sized(bytes int64) figure { return figure{float64(bytes), humanize.Bytes(uint64(bytes))} }

// A target judges a figure, or its ratio to a peer's.
type target struct {
	text string
	met  func(float64) bool
}

func atLeast(ratio float64) target {
	return target{fmt.Sprintf("≥ %.2f", ratio), func(v float64) bool { return v >= ratio }}
}

func atMost(ratio float64) target {
	return target{fmt.Sprintf("≤ %.2f", ratio), func(v float64) bool { return v <= ratio }}
}

func under(limit figure) target {
	return target{"< " + limit.text, func(v float64) bool { return v < limit.value }}
}

func (t target) verdict(value float64) string {
	switch {
	case t.met == nil:
		return ""
	case t.met(value):
		return t.text + ": met"
	default:
		return t.text + ": **missed**"
	}
}

// report prints a figure that stands alone.
func (s *site) report(path string, ours figure, t target) {
	fmt.Printf("| %s | %s | %s | | | %s |\n", path, humanize.Comma(int64(s.entries)), ours.text, t.verdict(ours.value))
}

// compare prints a figure beside a peer's.
func (s *site) compare(path string, ours figure, peer string, theirs figure, t target) {
	ratio := ours.value / theirs.value
	fmt.Printf("| %s | %s | %s | %s, %s | %.2f | %s |\n",
		path, humanize.Comma(int64(s.entries)), ours.text, peer, theirs.text, ratio, t.verdict(ratio))
}
