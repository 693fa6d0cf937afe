package manage

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/socket"
)

// importBatch bounds the entries in one transaction, and so how long the storing
// of a search's answer waits behind an import.
const importBatch = 256

var errLongLine = errors.New("it is over the limit of 1 MiB for a line")

// An importer takes in one export.
type importer struct {
	*Manager
	caller caller.Caller
	adopt  bool

	batch     []cache.Entry
	batchSize int64

	report      socket.ImportReport
	elsewhere   map[string]int // entries from another address or options, by engine
	otherUsers  int            // entries
	droppedRows int

	// One batch is stored while the next is read. The rest belongs to that work.
	storing  errgroup.Group
	stored   map[cache.ID]struct{}
	offered  int // entries that were given to the cache
	expected int // entries that the cache would have, had none been evicted
}

// Import stores the entries of an export, of any length. With adopt, those from
// another URL or other options count as the engine's here.
func (m *Manager) Import(c caller.Caller, export io.Reader, adopt bool) (socket.ImportReport, error) {
	im := &importer{
		Manager: m, caller: c, adopt: adopt,
		stored: map[cache.ID]struct{}{}, elsewhere: map[string]int{}, expected: m.Cache.Summary().Entries,
	}
	line, err := im.readAll(export)
	err = cmp.Or(im.flush(), im.storing.Wait(), err)
	if err != nil {
		return im.report, fmt.Errorf("the import stopped at line %d, with %s stored; it is safe to run again: %w",
			line, entries(len(im.stored)), err)
	}
	im.conclude()
	m.Log.Info("imported", "entries", im.report.Imported, "bad", im.report.Bad)
	return im.report, nil
}

// readAll imports the lines of r, but for the last batch. It says how far it came.
func (im *importer) readAll(r io.Reader) (number int, _ error) {
	lines := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), socket.MaxImportLine+len("\r\n"))
	for number = 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			im.refuse(number, errLongLine)
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			line = nil
			_, err = lines.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return number, err
		}
		// Files that were joined may each have begun with a byte order mark.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) > 0 {
			if err := im.add(line); err != nil {
				im.refuse(number, err)
			}
		}
		if errors.Is(err, io.EOF) {
			return number, nil
		}
		// A batch is small beside the cache, which is over its bound by as much for a moment.
		if len(im.batch) == importBatch || im.batchSize > im.caller.Settings.Cache.MaxSize/32 {
			if err := im.flush(); err != nil {
				return number, err
			}
		}
	}
}

func (im *importer) refuse(number int, reason error) {
	im.report.Bad++
	if im.report.Bad <= socket.MaxNamedBadLines {
		im.report.BadLines = append(im.report.BadLines, socket.BadLine{Line: number, Reason: im.caller.Settings.Secrets.Scrub(reason.Error())})
	}
}

// add puts a line's entry in the batch, if the cache has a use for it.
func (im *importer) add(line []byte) error {
	r, err := decodeRecord(line)
	if err != nil {
		return err
	}
	now := im.Now()
	e, err := importEntry(im.caller, r, im.adopt, now)
	if err != nil {
		return err
	}
	if now.Sub(e.FetchedAt) > im.caller.Settings.Cache.Keep {
		im.report.TooOld++
		return nil
	}
	if engine, _ := im.caller.Engine(e.Engine); e.Namespace != engine.Namespace {
		im.elsewhere[e.Engine]++
	}
	if e.Owner != "" && e.Owner != im.caller.UID {
		im.otherUsers++
	}
	im.droppedRows += len(r.Results) - e.Count
	im.batch, im.batchSize = append(im.batch, e), im.batchSize+int64(len(e.Results))
	return nil
}

// flush begins to store the batch, unless the one before it could not be stored.
func (im *importer) flush() error {
	if err := im.storing.Wait(); err != nil {
		return err
	}
	batch := im.batch
	im.batch, im.batchSize = nil, 0
	im.storing.Go(func() error {
		prepared, err := im.Cache.Prepare(batch)
		if err != nil {
			return err
		}
		merged, err := im.Cache.Merge(prepared)
		for _, id := range merged.Stored {
			im.stored[id] = struct{}{}
		}
		im.offered, im.expected = im.offered+len(batch), im.expected+merged.New
		return err
	})
	return nil
}

// conclude finds out what has stayed in the cache, and words the warnings.
func (im *importer) conclude() {
	for id := range im.stored {
		if !im.Cache.Has(id) {
			im.report.NoRoom++
		}
	}
	im.report.Imported, im.report.Present = len(im.stored)-im.report.NoRoom, im.offered-len(im.stored)
	warn := func(n int, format string, args ...any) {
		if n > 0 {
			im.report.Warnings = append(im.report.Warnings, fmt.Sprintf(format, args...))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(im.elsewhere)) {
		engine, _ := im.caller.Engine(id)
		warn(1, "%s came from %s at another URL than %s, or with other options, and will answer no search here; "+
			"if the results are as good, import again with --adopt", entries(im.elsewhere[id]), id, engine.Config.ShownURL())
	}
	if im.offered+im.report.TooOld+im.report.Bad == 0 {
		warn(1, "there was nothing to import: the input is empty")
	}
	displaced := im.expected - im.Cache.Summary().Entries - im.report.NoRoom
	warn(displaced, "the oldest %s that the cache had made way for newer ones, to stay within cache.max_size", entries(displaced))
	warn(im.otherUsers, "%s may not be shared, and will serve only the user ID in the field owner", entries(im.otherUsers))
	warn(im.droppedRows, "left out %s with no http or https URL, or past an entry's limit", english.Plural(im.droppedRows, "result", ""))
}

func entries(n int) string { return english.Plural(n, "entry", "entries") }
