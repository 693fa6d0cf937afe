package brave

import (
	"net/http"
	"testing"
)

func FuzzRateHeaders(f *testing.F) {
	f.Add("1;w=1, 2000;w=2592000", "1, 2000", "0, 1500", "1, 700000")
	f.Fuzz(func(t *testing.T, policy, limit, remaining, reset string) {
		h := http.Header{}
		for name, value := range map[string]string{"Policy": policy, "Limit": limit, "Remaining": remaining, "Reset": reset} {
			h.Set("X-RateLimit-"+name, value)
		}
		if l := readLimits(h); l.rate < 0 || l.pause < 0 || l.wait < l.pause {
			t.Errorf("%+v", l)
		}
	})
}
