package anytxt

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"seekd/search"
	"seekd/search/anytxt/pattern"
)

// A plan is a query with its defaults filled in and every field checked.
type plan struct {
	listing                      // what the index is asked
	wanted      *pattern.Pattern // what the caller asked
	limit, near int
	verify      bool
}

func (c *Client) plan(q Query) (*plan, error) {
	s := c.settings
	wanted, err := parsePattern(q.Pattern, q.Exact)
	if err != nil {
		return nil, err
	}
	p := &plan{
		listing: listing{pattern: wanted, offset: q.Offset},
		wanted:  wanted,
		limit:   cmp.Or(q.Limit, s.limit), near: *cmp.Or(q.Near, &s.near), verify: *cmp.Or(q.Verify, &s.verify),
	}
	if p.verify {
		p.pattern = wanted.Widened()
	}
	var folderErr, extensionsErr, orderErr, untilErr error
	p.folder, folderErr = c.folder(q.Folder, q.WorkDir)
	p.extensions, extensionsErr = field("extensions", cmp.Or(q.Extensions, s.extensions), parseExtensions)
	p.order, orderErr = field("order", cmp.Or(q.Order, s.order), parseOrder)
	p.until, untilErr = parseUntil(q.Until)
	period, periodErr := search.ParsePeriod(string(q.TBS))
	if period != "" {
		p.since = time.Now().Add(-period.Span()).Unix()
	}
	return p, cmp.Or(folderErr, extensionsErr, orderErr, untilErr, periodErr,
		inRange("limit", p.limit, 1, MaxLimit), inRange("offset", p.offset, 0, math.MaxInt32), inRange("near", p.near, 0, maxNear))
}

// parseUntil returns the last second of a local date, or an RFC 3339 time, within
// the range of AnyTXT's 32-bit times. It returns 0 for the empty string.
func parseUntil(s string) (int64, error) {
	if s == "" {
		return 0, nil
	}
	last, err := time.Parse(time.RFC3339, s)
	if day, dateErr := time.ParseInLocation(time.DateOnly, s, time.Local); dateErr == nil {
		last, err = day.AddDate(0, 0, 1).Add(-time.Second), nil
	}
	if err != nil {
		return 0, search.Errorf(search.InvalidRequest, "until %s must be a date such as 2026-03-04, or an RFC 3339 time", search.Quote(s))
	}
	return min(max(last.Unix(), 1), math.MaxInt32), nil
}

func inRange(name string, n, low, high int) error {
	_, err := field(name, strconv.Itoa(n), between(low, high))
	return err
}

func parsePattern(source string, exact bool) (*pattern.Pattern, error) {
	if n := utf8.RuneCountInString(source); n > search.MaxQueryLength {
		return nil, search.Errorf(search.InvalidRequest, "pattern is %d characters long; the limit is %d", n, search.MaxQueryLength)
	}
	if strings.TrimSpace(source) == "" {
		return nil, search.Errorf(search.InvalidRequest, "pattern is required and must not be blank")
	}
	parse := pattern.Parse
	if exact {
		parse = pattern.Literal
	}
	p, err := parse(source)
	if err != nil {
		return nil, search.Errorf(search.InvalidRequest, "pattern %s: %v", search.Quote(source), err)
	}
	return p, nil
}

// field parses one field of a request.
func field(name, value string, parse func(string) (string, error)) (string, error) {
	parsed, err := parse(value)
	if err != nil {
		return "", search.Errorf(search.InvalidRequest, "%s %s %v", name, search.Quote(value), err)
	}
	return parsed, nil
}
