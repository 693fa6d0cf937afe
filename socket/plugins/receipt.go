package plugins

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// A receipt keeps a draft's found between connecting and disconnecting. Each file
// has its own, since one host can have several.
type receipt struct {
	name string // in receiptDir
	// older is the name that it was read under, if it is of the form that says only
	// its host. The next change renames it.
	older string
	data  []byte
	found map[string]string
}

func receiptDir() string { return filepath.Join(dataHome(), "seekd", "receipts") }

// receipt reads c's receipt, which is empty if there is none. Disconnecting then
// still removes what is seekd's.
func (c config) receipt(connected bool) receipt {
	sum := sha256.Sum256([]byte(strings.TrimPrefix(c.path, home()))) // a home folder may be moved
	r := receipt{name: fmt.Sprintf("%s-%x.json", c.host, sum[:6])}
	if r.data, _ = read(filepath.Join(receiptDir(), r.name)); r.data == nil && connected {
		r.older = c.host + ".json"
		r.data, _ = read(filepath.Join(receiptDir(), r.older))
	}
	_ = json.Unmarshal(r.data, &r.found)
	return r
}

// hasValues reports whether r has anything that the user once wrote.
func (r receipt) hasValues() bool {
	for _, text := range r.found {
		if !isBlank(text, "{}") && !isBlank(text, "[]") {
			return true
		}
	}
	return false
}

// save plans to make found the receipt, or to remove it if found is empty.
func (r receipt) save(found map[string]string) (Plan, error) {
	var data []byte
	if len(found) > 0 {
		data, _ = json.Marshal(found) // strings cannot fail
	}
	plan, err := ownPrivately(receiptDir(), r.name, data)
	if err != nil || r.older == "" {
		return plan, err
	}
	removal, err := own(receiptDir(), r.older, nil)
	return append(plan, removal...), err
}
