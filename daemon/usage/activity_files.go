package usage

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/segmentio/encoding/json"

	"seekd/socket"
)

// ActivityFolder is the name of the log's folder, within the cache's.
const ActivityFolder = "activity"

// The names of the log's files.
const (
	sentName    = "sent.jsonl"
	localName   = "local.jsonl"
	olderSuffix = ".1"
	callFormat  = "call-%d-%d.json" // the daemon's pid, and a serial number
	copyName    = "erasing.tmp"     // fixed, so that the next erasure replaces a copy that a crash left
)

// The log is at most twice the sum of these. A line is about 250 bytes.
const (
	maxSentFileSize  = 16 << 20
	maxLocalFileSize = 8 << 20
)

// activityFiles are a file of lines and, once that has reached maxSize, the one before it.
type activityFiles struct {
	path    string
	maxSize int64
}

// paths returns the files, oldest first.
func (f activityFiles) paths() []string { return []string{f.path + olderSuffix, f.path} }

func (f activityFiles) append(lines []byte) error {
	if info, err := os.Stat(f.path); err == nil && info.Size()+int64(len(lines)) > f.maxSize {
		// Renaming over a file would make ext4 write the new one out first.
		if err := errors.Join(removeIfExists(f.paths()[0]), os.Rename(f.path, f.paths()[0])); err != nil {
			return err
		}
	}
	return appendToFile(f.path, lines)
}

// appendToFile opens the file each time, so the log goes on if its folder is deleted.
func appendToFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func removeIfExists(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// An activityReader reads the lines that some files had when it was opened, whatever
// is appended, rotated or erased later.
type activityReader struct {
	files   []*os.File
	lines   *bufio.Reader
	damaged bool // a line was skipped
	err     error
}

func openActivityReader(paths ...string) *activityReader {
	r := new(activityReader)
	var parts []io.Reader
	for _, path := range paths {
		file, err := os.Open(path)
		if err == nil {
			r.files = append(r.files, file)
			var info fs.FileInfo
			if info, err = file.Stat(); err == nil {
				parts = append(parts, io.LimitReader(file, info.Size()))
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			r.err = err
		}
	}
	r.lines = bufio.NewReaderSize(io.MultiReader(parts...), 64<<10) // more than the longest line
	return r
}

// next returns the next line that can be decoded. At the end, see r.err.
func (r *activityReader) next() (_ socket.Activity, ok bool) {
	for r.err == nil {
		line, err := r.lines.ReadSlice('\n')
		var a socket.Activity
		if json.Unmarshal(line, &a) == nil {
			return a, true
		}
		r.damaged = r.damaged || len(line) > 1
		if errors.Is(err, io.EOF) {
			break
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			r.err = err
		}
	}
	return socket.Activity{}, false
}

func (r *activityReader) close() {
	for _, file := range r.files {
		file.Close()
	}
}

// Clear erases every line. It needs no free space on the disk.
func (l *ActivityLog) Clear() error {
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	l.takeUnwritten(nil)
	clear(l.inFlight)
	return RemoveActivityLog(l.dir)
}

// RemoveActivityLog deletes the files of the log in dir, and dir too if nothing else
// is in it. The cache's folder is the user's choice, so dir may have another use.
func RemoveActivityLog(dir string) (err error) {
	entries, _ := os.ReadDir(dir) // without a folder there is nothing to delete
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), olderSuffix)
		if name == sentName || name == localName || name == copyName || isCallFile(name) {
			err = errors.Join(err, removeIfExists(filepath.Join(dir, entry.Name())))
		}
	}
	_ = syscall.Rmdir(dir)
	return err
}

func isCallFile(name string) bool {
	var pid, number int
	_, err := fmt.Sscanf(name, callFormat, &pid, &number)
	return err == nil
}

// Erase deletes the lines that match, those of calls in flight included, and says
// how many there were. match must not call the log.
func (l *ActivityLog) Erase(match func(socket.Activity) bool) (erased int, err error) {
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	l.write(l.takeUnwritten(nil))
	for path, a := range l.inFlight {
		if match(a) {
			erased++
			err = errors.Join(err, l.forgetCall(path))
		}
	}
	for _, path := range append(l.sent.paths(), l.local.paths()...) {
		n, fileErr := eraseLines(path, match)
		erased, err = erased+n, errors.Join(err, fileErr)
	}
	return erased, err
}

// Prune erases the lines from before the given time. It is cheap if there are none.
func (l *ActivityLog) Prune(before time.Time) (err error) {
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	l.write(l.takeUnwritten(nil))
	expired := func(a socket.Activity) bool { return a.Time.Before(before) }
	for _, path := range append(l.sent.paths(), l.local.paths()...) {
		reader := openActivityReader(path)
		first, ok := reader.next()
		reader.close()
		// A first line from the future, by a wrong clock, says nothing of the others.
		if ok && (expired(first) || first.Time.After(l.now())) {
			_, fileErr := eraseLines(path, expired)
			err = errors.Join(err, fileErr)
		}
	}
	return err
}

// eraseLines replaces the file at path with one that lacks the lines that match.
// Damaged lines go too, since nothing says what they hold.
func eraseLines(path string, match func(socket.Activity) bool) (erased int, err error) {
	reader := openActivityReader(path)
	defer reader.close()
	if len(reader.files) == 0 {
		return 0, reader.err
	}
	copyPath := filepath.Join(filepath.Dir(path), copyName)
	file, err := os.OpenFile(copyPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	defer os.Remove(copyPath)
	defer file.Close()
	kept := bufio.NewWriter(file)
	for a, ok := reader.next(); ok; a, ok = reader.next() {
		if match(a) {
			erased++
		} else {
			_, _ = kept.Write(appendLine(kept.AvailableBuffer(), &a)) // Flush returns the error
		}
	}
	if erased == 0 && !reader.damaged {
		return 0, reader.err
	}
	if err := errors.Join(reader.err, kept.Flush(), file.Sync()); err != nil {
		return 0, err
	}
	return erased, os.Rename(copyPath, path)
}
