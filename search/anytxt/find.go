package anytxt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"
	"time"

	"seekd/search"
)

// A Find that has not filled its limit stops at either of these, and says so.
const (
	maxDropped = 1000
	findBudget = 15 * time.Second
)

// A Query asks for files. A zero field takes the value of its setting.
type Query struct {
	Pattern    string
	Exact      bool // Pattern is one phrase, operators included
	Folder     string
	WorkDir    string // where a relative Folder starts; searched if no folder is set
	Extensions string
	Order      string        // one of [Orders]
	TBS        search.Period // modified within
	Limit      int
	Offset     int // in the index's list, false positives included
	Verify     *bool
	Near       *int
}

// Found is the answer to a [Query].
type Found struct {
	Folder     string
	Files      []File
	Dropped    int // files that the index listed but whose text does not match
	NextOffset int // where the index's list goes on, or 0 at its end
	Warnings   []string
}

// A File is one that holds the pattern, unless it is not Verified.
type File struct {
	ID       string
	Path     string // exact, and so not safe to show
	URL      string
	Size     int64
	Modified time.Time // according to the index

	Verified    bool
	Occurrences int
	Counts      map[string]int // by term
	Snippet     string
	Warnings    []string
}

// Summary says in one line what was found and what was dropped.
func (f *Found) Summary() string {
	summary := fmt.Sprintf("%s in %s", counted(len(f.Files), "file"), search.Plain(f.Folder))
	unverified := 0
	for _, file := range f.Files {
		if !file.Verified {
			unverified++
		}
	}
	if unverified > 0 {
		summary += fmt.Sprintf(", %d not verified", unverified)
	}
	if f.Dropped > 0 {
		summary += fmt.Sprintf("; dropped %s of the index", counted(f.Dropped, "false positive"))
	}
	return summary
}

// Find returns the files that hold a pattern. It reads the index's list until
// enough of them have proved to.
func (c *Client) Find(ctx context.Context, q Query) (*Found, error) {
	p, err := c.plan(q)
	if err != nil {
		return nil, err
	}
	found, deadline := &Found{Folder: p.folder}, time.Now().Add(findBudget)
	for file, err := range c.list(ctx, &p.listing) {
		switch checked := len(found.Files) + found.Dropped; {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil && len(found.Files) == 0:
			return nil, err
		case err != nil:
			return found.stop(p.offset, "the search stopped early: "+err.Error()), nil
		case len(found.Files) == p.limit:
			return found.stop(p.offset), nil
		case found.Dropped == maxDropped, checked > 0 && time.Now().After(deadline):
			return found.stop(p.offset, fmt.Sprintf(
				"the search stopped after checking %s; narrow it, or go on from offset %d", counted(checked, "file"), p.offset)), nil
		case c.examine(ctx, p, &file):
			found.Files = append(found.Files, file)
		default:
			found.drop(file)
		}
	}
	if len(found.Files)+found.Dropped == 0 {
		return c.explainNothing(ctx, found)
	}
	return found, nil
}

func (f *Found) stop(offset int, warnings ...string) *Found {
	f.NextOffset, f.Warnings = offset, append(f.Warnings, warnings...)
	return f
}

// drop counts a false positive, and warns of the first that may match by now.
func (f *Found) drop(file File) {
	f.Dropped++
	if info, err := os.Stat(file.Path); err == nil && file.isOlderThan(info) && f.Warnings == nil {
		f.Warnings = []string{search.Plain(file.Path) + " was dropped, but the file on disk is newer than the index; sync its folder"}
	}
}

// explainNothing looks for the reasons other than the pattern for which the
// index lists no file.
func (c *Client) explainNothing(ctx context.Context, found *Found) (*Found, error) {
	// Other failures prove nothing: not every version has a status method.
	if err := c.checkReady(ctx); isKind(err, search.EngineDegraded) {
		return nil, err
	}
	if _, err := os.Stat(found.Folder); errors.Is(err, fs.ErrNotExist) && !isWindows(found.Folder) {
		found.Warnings = []string{"the folder " + search.Quote(found.Folder) + " does not exist"}
	}
	return found, nil
}

// A plan is a query with its defaults filled in and every field checked.
type plan struct {
	listing                // what the index is asked
	wanted      expression // what the caller asked
	limit, near int
	verify      bool
}

func (c *Client) plan(q Query) (*plan, error) {
	s := c.settings
	p := &plan{limit: cmp.Or(q.Limit, s.limit), near: *cmp.Or(q.Near, &s.near), verify: *cmp.Or(q.Verify, &s.verify)}
	var err error
	if p.wanted, err = parseExpression(q.Pattern, q.Exact); err != nil {
		return nil, err
	}
	if p.expression = p.wanted; p.verify {
		p.expression = p.wanted.widened()
	}
	if p.folder, err = c.folder(q.Folder, q.WorkDir); err != nil {
		return nil, err
	}
	if p.extensions, err = field("extensions", cmp.Or(q.Extensions, s.extensions), parseExtensions); err != nil {
		return nil, err
	}
	if p.order, err = field("order", cmp.Or(q.Order, s.order), parseOrder); err != nil {
		return nil, err
	}
	period, err := search.ParsePeriod(string(q.TBS))
	if period != "" {
		p.since = time.Now().Add(-period.Span()).Unix()
	}
	p.offset = q.Offset
	return p, cmp.Or(err,
		inRange("limit", p.limit, 1, MaxLimit), inRange("offset", p.offset, 0, math.MaxInt32), inRange("near", p.near, 0, maxNear))
}

func inRange(name string, n, low, high int) error {
	_, err := field(name, strconv.Itoa(n), between(low, high))
	return err
}
