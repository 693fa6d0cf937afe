package manage

import (
	"encoding/hex"
	"iter"
	"slices"
	"strings"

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
	textInJSON string // Text as a JSON string has it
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
	checked := Filter{Filter: f}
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
	quoted := socket.AppendJSON(nil, checked.Text)
	checked.textInJSON = string(quoted[1 : len(quoted)-1])
	if f.Engine != "" {
		engine, err := c.Engine(f.Engine)
		if err != nil {
			return Filter{}, err
		}
		checked.Engine = engine.Descriptor.ID
		if engine.Descriptor.Pick != nil {
			return Filter{}, standsForOthers(engine)
		}
	}
	return checked, nil
}

func standsForOthers(engine *caller.Engine) error {
	return search.Errorf(search.InvalidRequest, "%s stands for other engines, and has no entries of its own", engine.Descriptor.ID)
}

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// Matches reports whether f chooses e.
func (f Filter) Matches(e cache.Entry) bool {
	age := e.Age.Seconds()
	return (f.Engine == "" || e.Engine == f.Engine) &&
		(f.OlderThan == nil || age >= *f.OlderThan) &&
		(f.NewerThan == nil || age < *f.NewerThan) &&
		(len(f.IDs) == 0 || slices.Contains(f.IDs, shortID(e))) &&
		(f.Query == "" || f.inQuery(e)) &&
		(f.Text == "" || strings.Contains(foldedQuery(e), f.Text) || f.inRows(e))
}

func foldedQuery(e cache.Entry) string { return fold(search.Plain(e.Query)) }

func (f Filter) inQuery(e cache.Entry) bool {
	query := foldedQuery(e)
	if f.Exact {
		return query == f.Query
	}
	return strings.Contains(query, f.Query) && (!f.WholeWords || strings.Contains(markWords(query), markWords(f.Query)))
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

func (f Filter) inRows(e cache.Entry) bool {
	if !strings.Contains(fold(string(e.Results)), f.textInJSON) {
		return false // as most entries are, at a small part of the cost of decoding
	}
	rows, _ := e.Rows()
	return slices.ContainsFunc(rows, func(row search.Result) bool {
		return strings.Contains(fold(row.Title+"\n"+row.Snippet+"\n"+row.URL), f.Text)
	})
}

// candidates returns entries among which are all that match f: those of scan,
// unless f names them.
func (f Filter) candidates(store *cache.Cache, scan iter.Seq2[cache.Entry, error]) iter.Seq2[cache.Entry, error] {
	if len(f.IDs) != 1 {
		return scan
	}
	prefix, _ := hex.DecodeString(f.IDs[0])
	return store.WithID(prefix)
}

func shortID(e cache.Entry) string { return e.ID().String()[:socket.IDLength] }
