package brave

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"seekd/search/internal/fetch"
)

// A window is one of a key's allowances.
type window struct {
	perSecond bool // and not per month
	limit     int  // 0 means no cap
	remaining int  // -1 if there is no cap, or Brave did not say
	reset     time.Duration
}

type windows []window

// readWindows reads the rate headers, which have one value for each window:
//
//	X-RateLimit-Policy: 1;w=1, 2000;w=2592000
//	X-RateLimit-Limit: 1, 2000
//	X-RateLimit-Remaining: 0, 1500
//	X-RateLimit-Reset: 1, 700000
func readWindows(h http.Header) windows {
	values := func(name string) []string {
		return strings.Split(strings.Join(h.Values("X-RateLimit-"+name), ","), ",")
	}
	value := func(name string, i int) string {
		if all := values(name); i < len(all) {
			return strings.TrimSpace(all[i])
		}
		return ""
	}
	all := make(windows, min(len(values("Limit")), maxWindows))
	for i := range all {
		limit, _ := strconv.Atoi(value("Limit", i)) // nonsense is no cap
		reset, _ := strconv.ParseFloat(value("Reset", i), 64)
		remaining, err := strconv.Atoi(value("Remaining", i))
		if err != nil || limit <= 0 {
			remaining = -1
		}
		_, span, named := strings.Cut(value("Policy", i), ";w=")
		all[i] = window{
			perSecond: span == "1" || !named && i == 0,
			limit:     max(limit, 0),
			remaining: remaining,
			reset:     fetch.Wait(reset),
		}
	}
	return all
}

// maxWindows bounds the work on a header of nonsense. Brave sends two.
const maxWindows = 8

// rate is the key's requests a second, or 0 if it is not known.
func (ws windows) rate() float64 {
	for _, w := range ws {
		if w.perSecond {
			return float64(w.limit)
		}
	}
	return 0
}

// wait is the time until every allowance has something left.
func (ws windows) wait() time.Duration {
	var wait time.Duration
	for _, w := range ws {
		if w.remaining == 0 {
			wait = max(wait, w.reset)
		}
	}
	return wait
}

// pause is like wait, but ignores the allowance per second, which pacing handles.
func (ws windows) pause() time.Duration {
	return slices.DeleteFunc(slices.Clone(ws), func(w window) bool { return w.perSecond }).wait()
}

// remaining is the calls left this month, or nil if there is no cap.
func (ws windows) remaining() *int {
	for _, w := range ws {
		if !w.perSecond && w.remaining >= 0 {
			return &w.remaining
		}
	}
	return nil
}
