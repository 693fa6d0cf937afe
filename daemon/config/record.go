package config

import (
	"bytes"
	"encoding/json"
	"os"
	"sync"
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
	mu      sync.Mutex
	unsaved []byte
}

// update returns the record after change, which it may call twice, and saves it
// if that made a difference.
func (f *recordFile) update(change func(*record)) *record {
	f.mu.Lock()
	defer f.mu.Unlock()
	r, data := f.apply(change)
	if data == nil {
		return r
	}
	if unlock, err := lockDirOf(f.path); err == nil {
		defer unlock()
		r, data = f.apply(change)
		if data != nil && writeText(f.path, string(data)) == nil {
			data = nil
		}
	}
	f.unsaved = data
	return r
}

// apply returns the changed record, with its encoding if that is new.
func (f *recordFile) apply(change func(*record)) (*record, []byte) {
	data := f.unsaved
	if data == nil {
		data, _ = os.ReadFile(f.path)
	}
	r := new(record)
	if json.Unmarshal(data, r) != nil || r.Folders == nil || r.Kept == nil || r.Sources == nil {
		r = &record{map[string]folders{}, map[string]map[string]string{}, map[string][]string{}}
	}
	before, _ := json.Marshal(r)
	change(r)
	if after, _ := json.Marshal(r); !bytes.Equal(before, after) {
		return r, after
	}
	return r, nil
}
