package cache

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	bolt "go.etcd.io/bbolt"
)

// compactChunk is how many bytes one transaction of a compaction copies.
const compactChunk = 4 << 20

// Compact replaces the file with one that holds only what is in use. That gives
// space back and drops all deleted text. Reads and writes go on meanwhile.
// If progress is not nil, it is told of the bytes copied, and must not block.
func (c *Cache) Compact(ctx context.Context, progress func(done, total int64)) error {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	old, draft, err := c.beginCompaction()
	if err != nil {
		return err
	}
	err = old.view(func(from *bolt.Tx) error { return copyBuckets(ctx, draft, from, progress) })
	if err = c.endCompaction(old, draft, err); err != nil {
		return fmt.Errorf("compacting %s: %w", c.Path(), err)
	}
	return old.close()
}

// copyBuckets copies all that from sees. bolt.Compact cannot serve: it commits
// after its read has ended, by when a writer may have reused the pages read.
func copyBuckets(ctx context.Context, draft *file, from *bolt.Tx, progress func(done, total int64)) error {
	if err := draft.update(format); err != nil {
		return err
	}
	var done int64
	for _, name := range bucketNames() {
		source := bucket(from, name)
		cursor := source.Cursor()
		var previous []byte
		for key, value := cursor.First(); key != nil; {
			err := draft.update(func(to *bolt.Tx) error {
				target := bucket(to, name)
				target.FillPercent = 1
				for end := done + compactChunk; key != nil && done < end; key, value = cursor.Next() {
					// Keys out of order may come from a cycle of pages, which has no end.
					if bytes.Compare(key, previous) <= 0 || len(value) > maxValueSize || target.Put(key, value) != nil {
						return damage("a record cannot be copied")
					}
					previous = key
					done += int64(len(key) + len(value))
				}
				return target.SetSequence(source.Sequence())
			})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if progress != nil {
				progress(done, max(done, usedBytes(from)))
			}
		}
	}
	return nil
}

func (c *Cache) beginCompaction() (old, draft *file, err error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if old, err = c.ready(); err != nil {
		return nil, nil, err
	}
	if draft, err = c.openDraft(); err != nil {
		return nil, nil, err
	}
	c.journal = new([]func(*bolt.Tx) error)
	return old, draft, nil
}

// endCompaction repeats on the draft what was written during the copy and makes
// it the file, unless the copy failed.
func (c *Cache) endCompaction(old, draft *file, err error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	defer func() { c.journal = nil }()
	if err == nil && c.file.Load() != old {
		err = errors.New("the file was replaced meanwhile")
	}
	if err == nil {
		err = draft.update(func(tx *bolt.Tx) error {
			for _, write := range *c.journal {
				if err := write(tx); err != nil {
					return err
				}
			}
			return c.saveClock(tx)
		})
	}
	if err == nil {
		err = c.publish(draft)
	}
	if err != nil {
		return errors.Join(err, c.discard(draft))
	}
	c.file.Store(draft)
	return nil
}

// Clear deletes every entry, by deleting the file and any that was set aside.
// It needs no free space. If a new file cannot be made, [Cache.Summary] says so.
func (c *Cache) Clear() error {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	c.writing.Lock()
	defer c.writing.Unlock()
	old, err := c.ready()
	if _, missing := os.Lstat(c.Path()); err != nil && errors.Is(missing, fs.ErrNotExist) {
		return c.DropSetAside() // the disk had no room even for an empty one
	} else if err != nil {
		// A file that is not ours to use is not ours to delete.
		return errors.Join(err, c.DropSetAside())
	}
	state := c.allState()
	if err := errors.Join(c.DropSetAside(), removeFile(c.Path())); err != nil {
		return err
	}
	c.file.Store(nil)
	_ = old.close() // this frees its space
	f, err := c.create(state)
	c.file.Store(f)
	_ = c.report(err)
	return nil
}

// DropSetAside deletes the damaged file that was set aside, if there is one.
func (c *Cache) DropSetAside() error {
	return removeFile(c.Path() + asideSuffix)
}
