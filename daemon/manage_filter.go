package daemon

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

// A filter is a [socket.Filter] that has been checked, with its texts folded.
type filter struct {
	socket.Filter
	textInJSON string // Text as a JSON string has it
}

// decodeFilter reads the call's body into request, of which f is a part. Unknown
// fields are refused: a misspelt one would remove more than was meant.
func (c *Call) decodeFilter(request any, f *socket.Filter) (filter, error) {
	body := json.RawMessage("{}")
	if err := c.Decode(&body); err != nil {
		return filter{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil {
		return filter{}, search.Errorf(search.InvalidRequest, "the body is not a valid filter: %.200v", err)
	}
	if i := slices.IndexFunc(f.IDs, func(id string) bool { return !socket.IsID(id) }); i >= 0 {
		return filter{}, search.Errorf(search.InvalidRequest, "%s is not an ID of %d hexadecimal digits", search.Quote(f.IDs[i]), socket.IDLength)
	}
	for _, age := range []*float64{f.OlderThan, f.NewerThan} {
		if age != nil && *age < 0 {
			return filter{}, search.Errorf(search.InvalidRequest, "an age must be a number of seconds, 0 or more")
		}
	}
	checked := filter{Filter: *f}
	checked.Query, checked.Text = fold(search.Plain(f.Query)), fold(search.Plain(f.Text))
	if f.Query != "" && checked.Query == "" || f.Text != "" && checked.Text == "" {
		return filter{}, search.Errorf(search.InvalidRequest, "the text to look for is blank")
	}
	if f.Exact && f.Query == "" {
		return filter{}, search.Errorf(search.InvalidRequest, "exact needs a query")
	}
	if f.WholeWords && f.Query == "" {
		return filter{}, search.Errorf(search.InvalidRequest, "wholeWords needs a query")
	}
	quoted := appendJSON(nil, checked.Text)
	checked.textInJSON = string(quoted[1 : len(quoted)-1])
	if f.Engine != "" {
		t, err := c.view.target(f.Engine)
		if err != nil {
			return filter{}, err
		}
		if checked.Engine = t.Descriptor.ID; t.Descriptor.Pick != nil {
			return filter{}, standsForOthers(t)
		}
	}
	return checked, nil
}

func standsForOthers(t *target) error {
	return search.Errorf(search.InvalidRequest, "%s stands for other engines, and has no entries of its own", t.Descriptor.ID)
}

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

func (f filter) passes(e cache.Entry) bool {
	age := e.Age.Seconds()
	return (f.Engine == "" || e.Engine == f.Engine) &&
		(f.OlderThan == nil || age >= *f.OlderThan) &&
		(f.NewerThan == nil || age < *f.NewerThan) &&
		(len(f.IDs) == 0 || slices.Contains(f.IDs, shortID(e))) &&
		(f.Query == "" || f.inQuery(e)) &&
		(f.Text == "" || strings.Contains(foldedQuery(e), f.Text) || f.inRows(e))
}

func foldedQuery(e cache.Entry) string { return fold(search.Plain(e.Query)) }

func (f filter) inQuery(e cache.Entry) bool {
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

func (f filter) inRows(e cache.Entry) bool {
	if !strings.Contains(fold(string(e.Results)), f.textInJSON) {
		return false // as most entries are, at a small part of the cost of decoding
	}
	rows, _ := e.Rows()
	return slices.ContainsFunc(rows, func(row search.Result) bool {
		return strings.Contains(fold(row.Title+"\n"+row.Snippet+"\n"+row.URL), f.Text)
	})
}

// candidates returns entries among which are all that pass f: those of scan,
// unless f names them.
func (f filter) candidates(store *cache.Cache, scan iter.Seq2[cache.Entry, error]) iter.Seq2[cache.Entry, error] {
	if len(f.IDs) != 1 {
		return scan
	}
	prefix, _ := hex.DecodeString(f.IDs[0])
	return store.WithID(prefix)
}

func shortID(e cache.Entry) string { return e.ID().String()[:socket.IDLength] }
