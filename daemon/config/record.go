package config

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"sync/atomic"
)

// A record is what all of a user's commands and daemons remember, so that none
// depends on the variables or files that it happens to see.
type record struct {
	Folders map[string]folders `json:"folders"` // by socket; "" is the usual one
	// Kept holds values by key: under a settings file its last good rules and
	// bounds, and under a cache folder the bounds that variables have raised.
	Kept map[string]map[string]string `json:"kept"`
	// Sources lists, for a cache folder, the entries of Kept that have bounded it.
	Sources map[string][]string `json:"sources"`
}

// A recordFile stores a record. What cannot be written lasts for this process.
type recordFile struct {
	path    string
	unsaved atomic.Pointer[[]byte]
}

// read returns a copy of the record, which is empty if its file is missing or damaged.
func (f *recordFile) read() *record {
	data, r := f.unsaved.Load(), new(record)
	if data == nil {
		saved, _ := os.ReadFile(f.path)
		data = &saved
	}
	if len(*data) == 0 || json.Unmarshal(*data, r) != nil || r.Folders == nil || r.Kept == nil || r.Sources == nil {
		return &record{map[string]folders{}, map[string]map[string]string{}, map[string][]string{}}
	}
	return r
}

// update returns the record after change, and saves it if that made a difference.
// Only then does it take the lock, and call change a second time.
func (f *recordFile) update(change func(*record)) *record {
	r := f.read()
	change(r)
	if reflect.DeepEqual(r, f.read()) {
		return r
	}
	unlock, err := lockDirOf(f.path)
	if err == nil {
		defer unlock()
	}
	r = f.read()
	change(r)
	data, _ := json.Marshal(r)
	f.unsaved.Store(&data)
	if err == nil && writeText(f.path, string(data)) == nil {
		f.unsaved.Store(nil)
	}
	return r
}

// isMissing ends the Where of a value that is remembered from a missing file.
const isMissing = ", which is missing"

// addRemembered adds to the files' values the rules and bounds of a settings file that is
// missing, and the higher bounds that the cache has had from variables or another file.
func (sn *Snapshot) addRemembered() {
	r := sn.source.record.read()
	for _, path := range []string{sn.Paths.Secrets(), sn.Paths.Config} {
		for key, v := range sn.source.kept(r, path, path+isMissing) {
			if stat(path) == nil {
				sn.files[key] = cmp.Or(sn.files[key], v)
			}
		}
	}
	dir := sn.cacheDir()
	for _, from := range r.Sources[dir] {
		where := from
		if from == dir {
			where = "an earlier command's variable"
		}
		for key, v := range sn.source.kept(r, from, where) {
			if !sn.isOwnFile(from) && sn.raises(v) {
				sn.files[key] = v
			}
		}
	}
}

// kept returns the values that r holds under from. They are shown as coming from where.
func (s *Source) kept(r *record, from, where string) layer {
	l := layer{}
	for _, setting := range s.table {
		_ = l.put(Value{Setting: setting, Origin: Remembered, Where: where}, r.Kept[from][setting.Key], "") // a bad one is left out
	}
	return l
}

// remember records the files' rules and bounds, and with raise the bounds that the
// environment raises above them.
func (sn *Snapshot) remember(raise bool) {
	dir := sn.cacheDir()
	sn.source.record.update(func(r *record) {
		keep := func(from string, v Value) {
			if r.Kept[from] == nil {
				r.Kept[from] = map[string]string{}
			}
			r.Kept[from][v.Setting.Key] = v.text
			if !slices.Contains(r.Sources[dir], from) {
				r.Sources[dir] = append(r.Sources[dir], from)
			}
		}
		for origin, path := range map[Origin]string{ConfigFile: sn.Paths.Config, SecretsFile: sn.Paths.Secrets()} {
			if stat(path) != nil {
				delete(r.Kept, path)
			}
			for _, v := range sn.files {
				if v.Origin == origin && (v.Setting.guard != nil || v.Setting.scope == fixed) {
					keep(path, v)
				}
			}
		}
		for _, v := range sn.env {
			if raise && sn.raises(v) {
				keep(dir, v)
			}
		}
	})
}

// forget drops what is remembered of settings that the user has now set or unset.
func (sn *Snapshot) forget(values []Value) {
	sn.source.record.update(func(r *record) {
		for _, v := range values {
			for from, kept := range r.Kept {
				if sn.isOwnFile(from) || v.Setting.scope == bound && slices.Contains(r.Sources[sn.cacheDir()], from) {
					delete(kept, v.Setting.Key)
				}
			}
		}
	})
}

// raises reports whether v is a bound above the files'.
func (sn *Snapshot) raises(v Value) bool {
	return v.Setting.scope == bound && sn.saved(v.Setting).loosens(v)
}

func (sn *Snapshot) isOwnFile(path string) bool {
	return path == sn.Paths.Config || path == sn.Paths.Secrets()
}

func (sn *Snapshot) cacheDir() string {
	return cmp.Or(sn.env["cache.dir"].text, sn.files["cache.dir"].text, sn.Paths.CacheDir)
}
