package brave

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"seekd/search/internal/fetch"
)

// maxWindows bounds the work on a header of nonsense. Brave sends two.
const maxWindows = 8

// limits are what a reply says about the key's allowances.
type limits struct {
	rate      float64       // requests a second, or 0 if it is not known
	remaining *int          // calls left this month, or nil if there is no cap
	wait      time.Duration // until every allowance has something left
	pause     time.Duration // like wait, but without the allowance per second, which pacing handles
}

// readLimits reads the rate headers, which have one value for each window:
//
//	X-RateLimit-Policy: 1;w=1, 2000;w=2592000
//	X-RateLimit-Limit: 1, 2000
//	X-RateLimit-Remaining: 0, 1500
//	X-RateLimit-Reset: 1, 700000
func readLimits(h http.Header) limits {
	var l limits
	for i := range maxWindows {
		limit, _ := strconv.Atoi(rateHeader(h, "Limit", i))
		if limit <= 0 {
			continue // there is no such window, or it has no cap
		}
		_, seconds, hasPolicy := strings.Cut(rateHeader(h, "Policy", i), ";w=")
		perSecond := seconds == "1" || !hasPolicy && i == 0
		remaining, err := strconv.Atoi(rateHeader(h, "Remaining", i))
		var wait time.Duration
		if err == nil && remaining == 0 {
			reset, _ := strconv.ParseFloat(rateHeader(h, "Reset", i), 64)
			wait = fetch.Wait(reset)
		}
		l.wait = max(l.wait, wait)
		if perSecond {
			l.rate = cmp.Or(l.rate, float64(limit))
		} else if err == nil && remaining >= 0 {
			l.remaining, l.pause = cmp.Or(l.remaining, &remaining), max(l.pause, wait)
		}
	}
	return l
}

// rateHeader returns the value of a rate header for window i, or "".
func rateHeader(h http.Header, name string, i int) string {
	values := strings.Split(strings.Join(h.Values("X-RateLimit-"+name), ","), ",")
	if i >= len(values) {
		return ""
	}
	return strings.TrimSpace(values[i])
}
