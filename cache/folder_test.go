package cache

import (
	"bytes"
	"os"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func (b *bench) overwrite(offset int, data []byte) {
	f, err := os.OpenFile(b.Path(), os.O_WRONLY, 0)
	if err == nil {
		_, err = f.WriteAt(data, int64(offset))
		f.Close()
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

func TestBadValueIsAMiss(t *testing.T) {
	b := newBench(t, 1<<20)
	b.put("spoilt", "whole")
	b.overwrite(bytes.Index(b.fileContents(), []byte(`"title":"spoilt"`))+10, []byte("X"))
	if b.has("spoilt") || !b.has("whole") {
		t.Error("want a miss for the spoilt entry alone")
	}
	if b.put("spoilt"); !b.has("spoilt") || b.Summary().SetAside != "" {
		t.Errorf("the entry was not replaced in place: %+v", b.Summary())
	}
}

func TestBadFileIsSetAside(t *testing.T) {
	for name, spoil := range map[string]func(*bench){
		"emptied":     func(b *bench) { _ = os.Truncate(b.Path(), 0) },
		"cut short":   func(b *bench) { _ = os.Truncate(b.Path(), int64(3*os.Getpagesize())) },
		"zeroed meta": func(b *bench) { b.overwrite(0, make([]byte, 2*os.Getpagesize())) },
	} {
		for when, apply := range map[string]func(*bench){
			"before start":  func(b *bench) { b.reopen(func() { spoil(b) }) },
			"while running": spoil,
		} {
			t.Run(name+" "+when, func(t *testing.T) {
				b := newBench(t, 1<<20)
				b.put(numbered("q", 50)...)
				if apply(b); b.has("q1") {
					t.Error("a hit from a ruined file")
				}
				b.put("new")
				if s := b.Summary(); !b.has("new") || s.SetAside == "" || s.Trouble != nil {
					t.Errorf("%+v", s)
				}
			})
		}
	}
}

func TestNewerFormatIsLeftUntouched(t *testing.T) {
	b := newBench(t, 1<<20)
	if err := b.update(func(tx *bolt.Tx) error { return bucket(tx, metaBucket).Put([]byte(formatKey), []byte("2")) }); err != nil {
		t.Fatal(err)
	}
	var before []byte
	b.reopen(func() { before = b.fileContents() })
	_, putErr := b.Put(b.entry("q"))
	for _, err := range []error{putErr, b.Clear(), b.Compact(t.Context(), nil), b.Summary().Trouble} {
		if err == nil || !strings.Contains(err.Error(), "format 2, from a newer seekd") {
			t.Errorf("got %v", err)
		}
	}
	if b.Close(); !bytes.Equal(before, b.fileContents()) {
		t.Error("the file changed")
	}
}

func TestDeletedFolderIsMadeAgain(t *testing.T) {
	b := newBench(t, 1<<20)
	b.put("before")
	if err := os.RemoveAll(b.options.Dir); err != nil {
		t.Fatal(err)
	}
	b.put("after")
	if b.reopen(func() {}); b.has("before") || !b.has("after") || b.Summary().SetAside != "" {
		t.Errorf("%+v", b.Summary())
	}
}

func TestSecondCacheWaitsForTheFirst(t *testing.T) {
	b := newBench(t, 1<<20)
	b.put("q")
	second := Open(b.options)
	defer second.Close()
	if _, err := second.Put(b.entry("r")); err == nil || !strings.Contains(err.Error(), "another seekd daemon") {
		t.Errorf("got %v", err)
	}
	b.Close()
	if err := second.Maintain(t.Context()); err != nil || second.Summary().Entries != 1 {
		t.Errorf("%v, %+v", err, second.Summary())
	}
}

func TestBlamesBolt(t *testing.T) {
	const inBolt, elsewhere = "goroutine 7 [running]:\ngo.etcd.io/bbolt.(*Cursor).search()\n\n", "goroutine 1 [running]:\nmain.main()\n\n"
	for report, want := range map[string]bool{
		"": false,
		"runtime: goroutine stack exceeds\nfatal error: stack overflow\n\n" + inBolt + elsewhere: true,
		"panic: oops\n\n" + elsewhere + inBolt:                                                   false,
		"SIGQUIT: quit\n\n" + inBolt:                                                             false,
	} {
		if blamesBolt(report) != want {
			t.Errorf("%q: want %v", report, want)
		}
	}
}
