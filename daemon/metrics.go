package daemon

import (
	"fmt"
	"runtime"
	"strconv"

	"seekd/socket"
)

// serveMetrics replies in Prometheus's text format. The client libraries are not
// used: their start-up work would slow every run of the command line.
func (d *Daemon) serveMetrics(c *Call) error {
	all, summary := d.ledger.total(), d.cache.Summary()
	var page exposition
	// byEngine writes one series for each engine, so that none appears from nowhere.
	byEngine := func(labels string, value func(id string) float64) {
		for _, e := range c.view.settings.Engines {
			if id := e.Descriptor.ID; e.Descriptor.Pick == nil {
				page.sample(fmt.Sprintf("{engine=%q%s}", id, labels), value(id))
			}
		}
	}
	count := func(labels string, which counter, per float64) {
		byEngine(labels, func(id string) float64 { return float64(all.Engines[id][which]) / per })
	}

	page.family("seekd_searches_total", "counter", "Searches, by how they ended.")
	for which, outcome := range []socket.CacheStatus{
		countHits: socket.Hit, countSimilar: socket.Similar, countShared: socket.Shared, countStale: socket.Stale,
		countMisses: socket.Miss, countBypassed: socket.Bypassed, countFailed: "failed",
	} {
		count(fmt.Sprintf(",outcome=%q", outcome), counter(which), 1)
	}
	page.family("seekd_upstream_calls_total", "counter", "Calls to the engine.")
	count("", countCalls, 1)
	page.family("seekd_upstream_errors_total", "counter", "Calls that failed, other than with a 429.")
	count("", countUpstreamErrors, 1)
	page.family("seekd_rate_limited_total", "counter", "Calls refused with a 429, by the engine or by seekd before they were sent.")
	count(`,by="engine"`, countUpstreamLimited, 1)
	count(`,by="seekd"`, countLocalLimited, 1)
	page.family("seekd_upstream_seconds_total", "counter", "Time spent in calls to the engine.")
	count("", countUpstreamMicros, 1e6)
	page.family("seekd_saved_seconds_total", "counter", "Time that the engine took to give the answers that were used again.")
	count("", countSavedMicros, 1e6)
	page.family("seekd_hold_off_seconds", "gauge", "What is left of a pause that the engine asked for.")
	byEngine("", func(id string) float64 {
		t := c.view.targets[id]
		return float64(seconds(t.gate.state(t.pace).holdLeft))
	})

	page.gauge("seekd_cache_entries", "Entries in the cache.", int64(summary.Entries))
	page.gauge("seekd_cache_used_bytes", "Bytes that count toward cache.max_size.", summary.Used)
	page.gauge("seekd_cache_max_bytes", "The setting cache.max_size.", c.view.settings.Cache.MaxSize)
	page.gauge("seekd_cache_file_bytes", "The size of cache.db.", summary.FileSize)
	var failing int64
	if summary.Trouble != nil {
		failing = 1
	}
	page.gauge("seekd_cache_failing", "1 while answers cannot be stored.", failing)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	page.gauge("go_goroutines", "Goroutines that exist.", int64(runtime.NumGoroutine()))
	page.gauge("go_memstats_heap_alloc_bytes", "Bytes of the heap that are in use or not yet collected.", int64(memory.HeapAlloc))
	page.family("seekd_build_info", "gauge", "The daemon's version.")
	page.sample(fmt.Sprintf("{version=%q}", d.options.Version), 1)

	c.Writer.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	c.Writer.Write(page.text)
	return nil
}

// An exposition is a page of metrics. No label's value comes from a caller.
type exposition struct {
	text []byte
	name string // of the family being written
}

func (e *exposition) family(name, kind, help string) {
	e.name, e.text = name, fmt.Appendf(e.text, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func (e *exposition) sample(labels string, value float64) {
	e.text = fmt.Appendf(e.text, "%s%s %s\n", e.name, labels, strconv.FormatFloat(value, 'f', -1, 64))
}

func (e *exposition) gauge(name, help string, value int64) {
	e.family(name, "gauge", help)
	e.sample("", float64(value))
}
