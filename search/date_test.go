package search

import (
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	want := time.Date(2026, time.March, 4, 0, 0, 0, 0, time.UTC)
	for _, s := range []string{
		"2026-03-04T00:00:00.000Z", "2026-03-04T02:00:00+02:00", "2026-03-04T00:00:00", "2026-03-04",
		"Wed, 04 Mar 2026 00:00:00 GMT", "Wed, 04 Mar 2026 02:00:00 +0200", "2026-03-04 00:00:00", "2026-03-04 02:00:00+0200",
	} {
		if got := ParseDate(s); got != want {
			t.Errorf("%q gives %v", s, got)
		}
	}
	for _, s := range []string{"", "N/A", "15 hours ago", "2026-13-45"} {
		if got := ParseDate(s); !got.IsZero() {
			t.Errorf("%q gives %v", s, got)
		}
	}
}
