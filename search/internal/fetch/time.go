package fetch

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// maxWait is the longest window of any engine's allowance.
const maxWait = 31 * 24 * time.Hour

// RetryAfter reads the Retry-After header: seconds, or an HTTP date. It is 0
// when the header is missing, in the past or nonsense.
func RetryAfter(h http.Header) time.Duration {
	value := strings.TrimSpace(h.Get("Retry-After"))
	if at, err := http.ParseTime(value); err == nil {
		return Until(h, at)
	}
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return 0
	}
	return Wait(seconds)
}

// Until returns the wait until a time that an engine named in a reply with the
// header h. It counts from the engine's own clock, in case ours differs.
func Until(h http.Header, at time.Time) time.Duration {
	now, err := http.ParseTime(h.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return Wait(at.Sub(now).Seconds())
}

// Wait turns an engine's count of seconds into a duration from 0 to 31 days.
func Wait(seconds float64) time.Duration {
	if math.IsNaN(seconds) || math.IsInf(seconds, 0) || seconds < 0 {
		return 0
	}
	return time.Duration(min(seconds, maxWait.Seconds()) * float64(time.Second))
}
