package cache

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

const (
	runawayReport = "the cache file is damaged: bbolt is taking memory without end"
	// maxBoltBlock is more than bbolt allocates in one piece for a sound file, apart
	// from its list of free pages.
	maxBoltBlock = 32 << 20
)

// watchForRunaway crashes the process if bbolt is caught in a loop, so that the
// next one sets the file aside. A cycle of pages, or a page with a wrong length,
// has it append to one slice for ever, and nothing can stop a goroutine.
//
// It looks after each garbage collection, which such a loop soon causes, so an
// idle process is not woken. The memory profile tells whose the memory is, so
// that a good file is not blamed for a heap that is large for another reason.
func (c *Cache) watchForRunaway() {
	runtime.MemProfileRate = maxBoltBlock / 8 // few samples, yet hardly a large block is missed
	afterEachCollection(func() {
		if !c.boltHoards() {
			return
		}
		// The profile lags, and bbolt may have come to a panic that was caught.
		if runtime.GC(); c.boltHoards() {
			panic(runawayReport)
		}
	})
}

func afterEachCollection(check func()) {
	runtime.AddCleanup(new(*byte), func(check func()) {
		check()
		afterEachCollection(check)
	}, check)
}

// boltHoards reports whether bbolt holds a block that no sound file calls for.
func (c *Cache) boltHoards() bool {
	limit := int64(maxBoltBlock)
	if info, err := os.Stat(c.Path()); err == nil {
		limit += info.Size() / 128 // four times what it takes to list every page as free
	}
	n, _ := runtime.MemProfile(nil, false)
	records := make([]runtime.MemProfileRecord, 2*n)
	n, complete := runtime.MemProfile(records, false)
	return complete && slices.ContainsFunc(records[:n], func(r runtime.MemProfileRecord) bool {
		return r.InUseBytes() > limit*r.InUseObjects() && allocatedByBolt(r.Stack())
	})
}

// allocatedByBolt reports whether the first function on stack that is not the
// runtime's is bbolt's.
func allocatedByBolt(stack []uintptr) bool {
	for frames := runtime.CallersFrames(stack); ; {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return strings.HasPrefix(frame.Function, boltModule)
		}
	}
}
