// Package fit fits a query to what an engine can take, and keeps the caller told
// of every difference: a filter that is dropped or widened is a warning, and text
// that is too long is an error.
package fit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"seekd/search"
)

// A Query is a query on its way to one engine.
type Query struct {
	// Warnings has one line for each filter that was dropped or widened so far.
	Warnings []string

	engine string
	asked  search.Query
}

// New starts fitting q to the engine of that name.
func New(engine string, q search.Query) *Query {
	return &Query{engine: engine, asked: q}
}

// MaxLength refuses text of more than limit code points.
func (q *Query) MaxLength(limit int) error {
	return q.atMost(utf8.RuneCountInString(q.asked.Text), limit, "characters")
}

// MaxWords refuses text of more than limit words.
func (q *Query) MaxWords(limit int) error {
	return q.atMost(len(strings.Fields(q.asked.Text)), limit, "words")
}

func (q *Query) atMost(n, limit int, unit string) error {
	if n > limit {
		return search.Errorf(search.InvalidRequest, "query is %d %s long; %s's limit is %d", n, unit, q.engine, limit)
	}
	return nil
}

// DayOrLonger returns the period as "day", "week", "month" or "year", or "" for
// any time. It widens an hour to a day.
func (q *Query) DayOrLonger() string {
	if q.asked.TBS == search.PastHour {
		q.Warnf("cannot search the past hour: qdr:h was widened to a day")
		return search.PastDay.Word()
	}
	return q.asked.TBS.Word()
}

// DropFilters is for an engine that can filter by neither language nor time.
func (q *Query) DropFilters() {
	q.Lang(func(language.Tag) (string, bool) { return "", false })
	if q.asked.TBS != "" {
		q.Warnf("cannot filter by time: tbs %s was dropped", q.asked.TBS)
	}
}

// Lang returns the engine's code for the language, or "" if none is to be sent.
// code gives it for a tag, with whether it means the same as the tag. "auto" and
// "all" ask for no filter, so they give "".
func (q *Query) Lang(code func(language.Tag) (code string, exact bool)) string {
	lang := q.asked.Lang
	if lang == "" || lang == "auto" || lang == "all" {
		return ""
	}
	sent, exact := code(language.Raw.Make(lang))
	switch {
	case sent == "":
		q.Warnf("cannot filter by the language %s: lang was dropped", lang)
	case !exact:
		q.Warnf("cannot filter by the language %s: lang was changed to %s", lang, sent)
	}
	return sent
}

// Warnf adds a warning that starts with the engine's name.
func (q *Query) Warnf(format string, args ...any) {
	q.Warnings = append(q.Warnings, q.engine+" "+fmt.Sprintf(format, args...))
}

// Base returns tag's language alone, and whether that is the whole tag.
func Base(tag language.Tag) (base string, whole bool) {
	raw, _, _ := tag.Raw()
	return raw.String(), raw.String() == tag.String()
}

// Traditional reports whether a tag for Chinese names or implies the
// traditional script, as zh-TW and zh-HK do.
func Traditional(tag language.Tag) bool {
	script, _ := tag.Script()
	return script.String() == "Hant"
}
