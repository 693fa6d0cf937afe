package socket

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"seekd/search"
)

// IDLength is how many hexadecimal digits name an entry.
const IDLength = 12

// IsID reports whether s has the form of an entry's ID.
func IsID(s string) bool {
	return len(s) == IDLength && strings.Trim(s, "0123456789abcdef") == ""
}

// A Filter chooses the entries that pass all of its fields that are set.
type Filter struct {
	IDs []string `json:"ids,omitempty"`
	// Query must be in the query, and Text in the query or any title, snippet or
	// URL. Case is ignored.
	Query string `json:"query,omitempty"`
	Text  string `json:"text,omitempty"`
	// WholeWords says that Query must begin and end where words do, and Exact that
	// it must be the whole query.
	WholeWords bool   `json:"wholeWords,omitempty"`
	Exact      bool   `json:"exact,omitempty"`
	Engine     string `json:"engine,omitempty"`
	// OlderThan and NewerThan are ages in seconds.
	OlderThan *float64 `json:"olderThan,omitempty"`
	NewerThan *float64 `json:"newerThan,omitempty"`
}

// IsZero reports whether f lets every entry pass.
func (f Filter) IsZero() bool {
	return len(f.IDs) == 0 && f.Query+f.Text+f.Engine == "" && f.OlderThan == nil && f.NewerThan == nil
}

// A ListRequest is the body of POST /v1/cache/list.
type ListRequest struct {
	Filter
	Limit   int  `json:"limit,omitempty"`   // 0 for all
	Results bool `json:"results,omitempty"` // give each entry's rows too
}

// A Record is an entry as an export has it, one to a line.
type Record struct {
	Engine string        `json:"engine"`
	Query  string        `json:"query"`
	Limit  int           `json:"limit"`
	Lang   string        `json:"lang,omitempty"`
	TBS    search.Period `json:"tbs,omitempty"`
	// Source is a digest of the engine's address and options.
	Source string `json:"source,omitempty"`
	// Owner is the ID of the one user whom the entry may serve, if that is not the caller.
	Owner       string         `json:"owner,omitempty"`
	FetchedAt   time.Time      `json:"fetchedAt"`
	TookSeconds float64        `json:"tookSeconds,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Results     search.Results `json:"results,omitempty"`
}

// An Entry is a [Record] as this daemon sees it now.
type Entry struct {
	ID string `json:"id"`
	Record
	AgeSeconds int64      `json:"ageSeconds"`
	State      EntryState `json:"state"`
	Rows       int        `json:"rows"`
}

// An EntryState says whether an entry would answer its search.
type EntryState string

// The states of an entry.
const (
	Fresh   EntryState = "fresh"
	Expired EntryState = "expired"
	Unused  EntryState = "unused" // its engine now has another address or options, or is not stored
)

// A JobLine is one line of the reply to a long job: any number with Progress,
// then one with Done or Failure.
type JobLine struct {
	Progress *Progress `json:"progress,omitempty"`
	Done     *Cleanup  `json:"done,omitempty"`
	Failure  *Error    `json:"failure,omitempty"`
}

// Progress is how far a job is with one of its steps.
type Progress struct {
	Step  string `json:"step"` // "removing", in entries, or "compacting", in bytes
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// A Cleanup is what removing, clearing or compacting did.
type Cleanup struct {
	Removed     int   `json:"removed"` // entries
	BytesBefore int64 `json:"bytesBefore"`
	BytesAfter  int64 `json:"bytesAfter"`
	// With a shared tier that could be looked through, one of these is set: how many
	// entries were removed from it, or how many that pass the filter were left there.
	SharedRemoved   *int `json:"sharedRemoved,omitempty"`
	SharedRemaining *int `json:"sharedRemaining,omitempty"`
	// Remains says where deleted text may still be read, and why.
	Remains  []string `json:"remains,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Limits on an import.
const (
	MaxImportLine    = 1 << 20 // bytes
	MaxNamedBadLines = 100
)

// An ImportReport is the reply to POST /v1/cache/import. Each line that is not
// blank is in one of its first five counts.
type ImportReport struct {
	Imported int `json:"imported"`
	Present  int `json:"present"` // the cache has the same entry, or a newer one
	TooOld   int `json:"tooOld"`  // for cache.keep
	NoRoom   int `json:"noRoom"`  // within cache.max_size
	Bad      int `json:"bad"`
	// BadLines are the first [MaxNamedBadLines] of those.
	BadLines []BadLine `json:"badLines,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
}

// A BadLine is a line that an import refused.
type BadLine struct {
	Line   int    `json:"line"` // from 1
	Reason string `json:"reason"`
}

// List returns entries, newest first.
func (c *Client) List(ctx context.Context, req ListRequest) ([]Entry, error) {
	entries := []Entry{}
	err := eachLine(ctx, c, "/v1/cache/list", req, func(e Entry) { entries = append(entries, e) })
	return entries, err
}

// Remove deletes the entries that pass f, and erases their text. f must not be
// empty. progress may be nil.
func (c *Client) Remove(ctx context.Context, f Filter, progress func(Progress)) (*Cleanup, error) {
	return c.job(ctx, "/v1/cache/remove", f, progress)
}

// Clear deletes every entry, and erases their text. progress may be nil.
func (c *Client) Clear(ctx context.Context, progress func(Progress)) (*Cleanup, error) {
	return c.job(ctx, "/v1/cache/clear", struct{}{}, progress)
}

// RemoveShared is [Client.Remove], from the team's shared tier too.
func (c *Client) RemoveShared(ctx context.Context, f Filter, progress func(Progress)) (*Cleanup, error) {
	return c.job(ctx, "/v1/cache/remove?shared=true", f, progress)
}

// ClearShared is [Client.Clear], of the team's shared tier too.
func (c *Client) ClearShared(ctx context.Context, progress func(Progress)) (*Cleanup, error) {
	return c.job(ctx, "/v1/cache/clear?shared=true", struct{}{}, progress)
}

// Compact gives the cache's free space back to the disk. progress may be nil.
func (c *Client) Compact(ctx context.Context, progress func(Progress)) (*Cleanup, error) {
	return c.job(ctx, "/v1/cache/compact", struct{}{}, progress)
}

// Export returns the entries that pass f as JSON Lines of [Record], oldest
// first. An export that is cut short ends in an error. The caller closes it.
func (c *Client) Export(ctx context.Context, f Filter) (io.ReadCloser, error) {
	return c.postForLines(ctx, "/v1/cache/export", f)
}

// Import stores the entries of an export. With adopt, those that were fetched
// from another address of their engine answer for the present one.
func (c *Client) Import(ctx context.Context, export io.Reader, adopt bool) (*ImportReport, error) {
	reply, err := c.Stream(ctx, http.MethodPost, fmt.Sprint("/v1/cache/import?adopt=", adopt), io.NopCloser(export))
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	var report ImportReport
	if err := json.NewDecoder(reply).Decode(&report); err != nil {
		return nil, cutShort(ctx, err)
	}
	return &report, nil
}

func (c *Client) job(ctx context.Context, route string, in any, progress func(Progress)) (*Cleanup, error) {
	var last JobLine
	err := eachLine(ctx, c, route, in, func(line JobLine) {
		if last = line; line.Progress != nil && progress != nil {
			progress(*line.Progress)
		}
	})
	switch {
	case err != nil:
		return nil, err
	case last.Failure != nil:
		return nil, last.Failure
	case last.Done == nil:
		return nil, cutShort(ctx, io.ErrUnexpectedEOF)
	}
	return last.Done, nil
}

// eachLine calls a route that replies with JSON Lines.
func eachLine[T any](ctx context.Context, c *Client, route string, in any, visit func(T)) error {
	reply, err := c.postForLines(ctx, route, in)
	if err != nil {
		return err
	}
	defer reply.Close()
	for lines := json.NewDecoder(reply); ; {
		var line T
		if err := lines.Decode(&line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return cutShort(ctx, err)
		}
		visit(line)
	}
}

func (c *Client) postForLines(ctx context.Context, route string, in any) (io.ReadCloser, error) {
	body, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	return c.Stream(ctx, http.MethodPost, route, bytes.NewReader(body))
}

func cutShort(ctx context.Context, err error) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("the daemon's reply was cut short: %w", err))
}
