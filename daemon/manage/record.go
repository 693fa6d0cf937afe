package manage

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/search"
	"seekd/socket"
)

// exportable returns r with a query that is safe on a terminal and loses nothing.
func exportable(r socket.Record) any {
	if search.Plain(r.Query) == r.Query {
		return r
	}
	return struct {
		socket.Record
		Query json.RawMessage `json:"query"`
	}{r, asciiJSON(r.Query)}
}

// asciiJSON returns text as a JSON string that is safe on a terminal, whatever it holds.
func asciiJSON(text string) (quoted []byte) {
	for _, unit := range utf16.Encode([]rune(string(socket.AppendJSON(nil, text)))) {
		if unit <= '~' {
			quoted = append(quoted, byte(unit))
		} else {
			quoted = fmt.Appendf(quoted, `\u%04x`, unit)
		}
	}
	return quoted
}

// record returns e without its rows. The caller's own entries name no owner, so
// that they are the importer's on a machine where user IDs differ.
func record(c caller.Caller, e cache.Entry) socket.Record {
	r := socket.Record{
		Engine: e.Engine, Query: c.Settings.Secrets.Redact(e.Query), Limit: e.Limit, Lang: e.Lang, TBS: e.TBS,
		Source: e.Namespace, FetchedAt: e.FetchedAt.UTC(), TookSeconds: e.Took.Round(time.Microsecond).Seconds(), Warnings: e.Warnings,
	}
	if e.Owner != c.UID {
		r.Owner = e.Owner
	}
	return r
}

// decodeRecord reads one line of an export, also as other programs write it back.
func decodeRecord(line []byte) (socket.Record, error) {
	r := struct {
		socket.Record
		Limit     float64 `json:"limit"`
		FetchedAt string  `json:"fetchedAt"`
	}{Limit: search.DefaultLimit}
	err := json.Unmarshal(line, &r)
	switch wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](err); {
	case !utf8.Valid(line):
		err = errors.New("it is not UTF-8 text")
	case isWrong && wrong.Field != "":
		err = fmt.Errorf("%s cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Record."), wrong.Value)
	case isWrong:
		err = fmt.Errorf("it is a JSON %s, and each line must be one object", wrong.Value)
	case err != nil:
		err = fmt.Errorf("it is not one whole, valid JSON object, as each line must be: %.200w", err)
	case r.Engine == "":
		err = errors.New("engine is required")
	default:
		r.Record.Limit = int(min(max(r.Limit, 1), search.MaxLimit))
		r.Record.FetchedAt, err = parseFetchedAt(r.FetchedAt)
	}
	return r.Record, err
}

func parseFetchedAt(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, errors.New("fetchedAt is required")
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("fetchedAt %s is not a time with its zone, such as 2027-01-02T07:00:00Z", search.Quote(text))
}

// importKey returns the key that a search for r would have where r was fetched.
func importKey(c caller.Caller, r socket.Record, engine *caller.Engine, adopt bool) (cache.Key, error) {
	q := search.ParseKeyText(r.Query)
	q.Limit, q.Lang, q.TBS = r.Limit, r.Lang, r.TBS
	q, err := q.Normalize()
	if err != nil {
		return cache.Key{}, err
	}
	if c.Settings.Secrets.Redact(q.Text) != q.Text {
		return cache.Key{}, errors.New("its query holds one of seekd's keys or passwords")
	}
	key := engine.CacheKey(q, c.UID)
	if r.Owner != "" {
		if _, err := strconv.ParseUint(r.Owner, 10, 32); err != nil {
			return cache.Key{}, fmt.Errorf("owner %s is not a user ID", search.Quote(r.Owner))
		}
		key.Owner = r.Owner
	}
	switch {
	case len(r.Source) > len(engine.Namespace) || strings.Trim(r.Source, "0123456789abcdef") != "":
		return cache.Key{}, fmt.Errorf("source %s is not one that seekd wrote", search.Quote(r.Source))
	case r.Source != "" && !adopt:
		key.Namespace = r.Source
	case engine.Refusal != nil: // the caller has another address in mind than ours
		return cache.Key{}, engine.Refusal
	}
	return key, nil
}

// importEntry returns the entry for r, after the checks that a search and an
// engine's answer go through.
func importEntry(c caller.Caller, r socket.Record, adopt bool, now time.Time) (cache.Entry, error) {
	engine, err := c.Engine(r.Engine)
	switch {
	case err != nil:
		return cache.Entry{}, err
	case engine.Descriptor.Pick != nil:
		return cache.Entry{}, standsForOthers(engine)
	case engine.Descriptor.Local:
		return cache.Entry{}, fmt.Errorf("answers from %s are never kept on disk", engine.Descriptor.ID)
	case !engine.Stored():
		return cache.Entry{}, fmt.Errorf("answers from %s are not kept on disk, as %[1]s.store is false", engine.Descriptor.ID)
	case r.FetchedAt.After(now):
		return cache.Entry{}, fmt.Errorf("fetchedAt is in the future: %s, and it is %s here",
			r.FetchedAt.UTC().Format(time.RFC3339), now.UTC().Format(time.RFC3339))
	}
	key, err := importKey(c, r, engine, adopt)
	if err != nil {
		return cache.Entry{}, err
	}
	found := engine.Descriptor.Clean(search.Answer{Results: r.Results, Warnings: r.Warnings}, key.Limit, c.Settings.Secrets)
	if len(found.Results) == 0 {
		return cache.Entry{}, errors.New("it has no results with an http or https URL")
	}
	e, err := cache.NewEntry(key, found, r.FetchedAt)
	e.Took = time.Duration(min(max(r.TookSeconds, 0), engine.Descriptor.Timeout.Seconds()) * float64(time.Second))
	return e, err
}
