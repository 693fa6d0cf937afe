package search

import (
	"strings"
	"time"
)

// A Period limits a search to recent pages. The empty Period is any time.
type Period string

// The periods, spelled as in the tbs field of a request.
const (
	PastHour  Period = "qdr:h"
	PastDay   Period = "qdr:d"
	PastWeek  Period = "qdr:w"
	PastMonth Period = "qdr:m"
	PastYear  Period = "qdr:y"
)

// periods gives each period's name in words, and how far back it reaches.
var periods = map[Period]struct {
	word string
	span time.Duration
}{
	PastHour:  {"hour", time.Hour},
	PastDay:   {"day", 24 * time.Hour},
	PastWeek:  {"week", 7 * 24 * time.Hour},
	PastMonth: {"month", 31 * 24 * time.Hour},
	PastYear:  {"year", 365 * 24 * time.Hour},
}

// ParsePeriod reads a period given as qdr:w or as week.
func ParsePeriod(s string) (Period, error) {
	name := strings.ToLower(strings.TrimSpace(s))
	if name == "" {
		return "", nil
	}
	for p := range periods {
		if name == string(p) || name == p.Word() {
			return p, nil
		}
	}
	return "", Errorf(InvalidRequest,
		"tbs %s is not a period; use qdr:h, qdr:d, qdr:w, qdr:m or qdr:y (or hour, day, week, month, year)", Quote(s))
}

// Word returns "hour", "day", "week", "month" or "year", and "" for any time.
func (p Period) Word() string { return periods[p].word }

// Span returns how far back p reaches, and 0 for any time.
func (p Period) Span() time.Duration { return periods[p].span }
