package manage

import (
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/search"
	"seekd/socket"
)

// A Filter is a [socket.Filter] that has been checked, with its texts folded.
type Filter struct {
	socket.Filter
	caller     caller.Caller
	wordInJSON string // the first word of Text, as a JSON string has it
}

// NewFilter checks a filter that the caller sent.
func NewFilter(c caller.Caller, f socket.Filter) (Filter, error) {
	if i := slices.IndexFunc(f.IDs, func(id string) bool { return !socket.IsID(id) }); i >= 0 {
		return Filter{}, search.Errorf(search.InvalidRequest, "%s is not an ID of %d hexadecimal digits", search.Quote(f.IDs[i]), socket.IDLength)
	}
	for _, age := range []*float64{f.OlderThan, f.NewerThan} {
		if age != nil && *age < 0 {
			return Filter{}, search.Errorf(search.InvalidRequest, "an age must be a number of seconds, 0 or more")
		}
	}
	if f.Kind != "" && f.Kind != socket.SearchKind && f.Kind != socket.PageKind {
		return Filter{}, search.Errorf(search.InvalidRequest, "kind must be search or page, not %s", search.Quote(string(f.Kind)))
	}
	checked := Filter{Filter: f, caller: c}
	checked.Query, checked.Text = fold(search.Plain(f.Query)), fold(search.Plain(f.Text))
	if f.Query != "" && checked.Query == "" || f.Text != "" && checked.Text == "" {
		return Filter{}, search.Errorf(search.InvalidRequest, "the text to look for is blank")
	}
	if f.Exact && f.Query == "" {
		return Filter{}, search.Errorf(search.InvalidRequest, "exact needs a query")
	}
	if f.WholeWords && f.Query == "" {
		return Filter{}, search.Errorf(search.InvalidRequest, "wholeWords needs a query")
	}
	firstWord, _, _ := strings.Cut(checked.Text, " ")
	quoted := socket.AppendJSON(nil, firstWord)
	checked.wordInJSON = string(quoted[1 : len(quoted)-1])
	if f.Engine != "" {
		engine, err := c.Engine(f.Engine)
		if err != nil {
			return Filter{}, err
		}
		checked.Engine = engine.Descriptor.ID
		if engine.Descriptor.Pick != nil {
			return Filter{}, aliasError(engine)
		}
	}
	return checked, nil
}

func aliasError(engine *caller.Engine) error {
	return search.Errorf(search.InvalidRequest, "%s stands for other engines, and has no entries of its own", engine.Descriptor.ID)
}

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// Matches reports whether f chooses a search's entry.
func (f Filter) Matches(e cache.Entry) bool { return f.matches(item{Entry: e}) }

func (f Filter) matches(it item) bool {
	kind, names := socket.SearchKind, []string{it.Query}
	if it.page != nil {
		kind, names = socket.PageKind, []string{it.page.URL, it.page.FinalURL, it.page.Title}
	}
	age := it.Age.Seconds()
	return (f.Kind == "" || f.Kind == kind) &&
		(f.Engine == "" || it.Engine == f.Engine) &&
		(f.OlderThan == nil || age >= *f.OlderThan) &&
		(f.NewerThan == nil || age < *f.NewerThan) &&
		(len(f.IDs) == 0 || slices.Contains(f.IDs, it.shortID())) &&
		(f.Query == "" || slices.ContainsFunc(names, f.hasQuery)) &&
		(f.Text == "" || slices.ContainsFunc(names, f.hasText) || f.inContent(it)) &&
		(!f.Secrets || it.holdsSecret(f.caller))
}

// matchesLine reports whether f would choose the entry of a line in the activity log.
func (f Filter) matchesLine(a socket.Activity, now time.Time) bool {
	it := item{Entry: cache.Entry{Key: cache.Key{Engine: a.Engine, Query: a.Query}, Age: now.Sub(a.Time)}}
	if a.Kind == socket.ReadActivity {
		it.page = &cache.Page{URL: a.URL}
	}
	return f.matches(it)
}

func (f Filter) hasText(name string) bool { return strings.Contains(fold(search.Plain(name)), f.Text) }

func (f Filter) hasQuery(name string) bool {
	name = fold(search.Plain(name))
	if f.Exact {
		return name == f.Query
	}
	return strings.Contains(name, f.Query) && (!f.WholeWords || strings.Contains(markWords(name), markWords(f.Query)))
}

// markWords puts a line break at each of Unicode's word boundaries in plain text.
// In Chinese, which has no spaces, there is one after every character.
func markWords(text string) string {
	marked := []byte{'\n'}
	for word, state := "", -1; text != ""; {
		word, text, state = uniseg.FirstWordInString(text, state)
		marked = append(marked, word...)
		// The signs of c++ and c# are part of the name.
		if word == " " || !strings.HasPrefix(text, "+") && !strings.HasPrefix(text, "#") {
			marked = append(marked, '\n')
		}
	}
	return string(marked)
}

// inContent reports whether f.Text is in a page's text or a search's rows, whatever
// the white space between its words there.
func (f Filter) inContent(it item) bool {
	if it.page != nil {
		return f.hasText(it.page.Markdown)
	}
	if !strings.Contains(fold(string(it.Results)), f.wordInJSON) {
		return false // this rules out most entries, far more cheaply than decoding them
	}
	rows, _ := it.Rows()
	return slices.ContainsFunc(rows, func(row search.Result) bool {
		return f.hasText(row.Title) || f.hasText(row.Snippet) || f.hasText(row.URL)
	})
}
