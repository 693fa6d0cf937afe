package fetch

import (
	"net/http"
	"testing"
)

func FuzzRetryAfter(f *testing.F) {
	f.Add("1.5e2", "")
	f.Add("Fri, 31 Dec 9999 23:59:59 GMT", "Thu, 01 Jan 1970 00:00:00 GMT")
	f.Fuzz(func(t *testing.T, value, date string) {
		if wait := RetryAfter(http.Header{"Retry-After": {value}, "Date": {date}}); wait < 0 || wait > maxWait {
			t.Errorf("a wait of %v", wait)
		}
	})
}
