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

const day = 24 * time.Hour

var periods = [...]struct {
	period Period
	word   string
	span   time.Duration
}{
	{PastHour, "hour", time.Hour},
	{PastDay, "day", day},
	{PastWeek, "week", 7 * day},
	{PastMonth, "month", 31 * day},
	{PastYear, "year", 365 * day},
}

// ParsePeriod reads a period given as qdr:w or as week.
func ParsePeriod(s string) (Period, error) {
	name := strings.ToLower(strings.TrimSpace(s))
	if name == "" {
		return "", nil
	}
	for _, p := range periods {
		if name == string(p.period) || name == p.word {
			return p.period, nil
		}
	}
	return "", Errorf(InvalidRequest,
		"tbs %s is not a period; use qdr:h, qdr:d, qdr:w, qdr:m or qdr:y (or hour, day, week, month, year)", Quote(s))
}

// Word returns "hour", "day", "week", "month" or "year", and "" for any time.
func (p Period) Word() string {
	for _, known := range periods {
		if known.period == p {
			return known.word
		}
	}
	return ""
}

// Span returns how far back p reaches, and 0 for any time.
func (p Period) Span() time.Duration {
	for _, known := range periods {
		if known.period == p {
			return known.span
		}
	}
	return 0
}
