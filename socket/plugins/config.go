package plugins

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"seekd/socket/plugins/internal/jsonc"
)

// A config is a host's JSON file, and the settings that seekd needs in it.
type config struct {
	host     string
	path     string
	settings func(binary string) []setting
}

func (c config) connect(binary string) (Plan, error) {
	settings := c.settings(binary)
	plan, err := c.plan(settings, func(d *draft) ([]byte, error) {
		err := d.add(settings)
		return d.Bytes(), err
	})
	if err != nil {
		return nil, &FileError{c.path, err, "add", snippet(settings)}
	}
	return plan, nil
}

func (c config) disconnect() (Plan, error) {
	settings := c.settings("seekd")
	plan, err := c.plan(settings, func(d *draft) ([]byte, error) { return d.withdraw(settings) })
	if err != nil {
		return nil, &FileError{c.path, err, "remove", snippet(settings)}
	}
	return plan, nil
}

// plan reads the file and its receipt, and has change give the file's new contents.
func (c config) plan(settings []setting, change func(*draft) ([]byte, error)) (plan Plan, _ error) {
	before, err := read(c.path)
	if err != nil {
		return nil, err
	}
	doc, err := jsonc.Parse(before)
	if err != nil {
		return nil, err
	}
	d := &draft{Doc: doc, original: before, found: map[string]string{}}
	d.connected = slices.ContainsFunc(settings, d.isOurs)
	if d.connected {
		// Without a receipt, disconnecting still removes what is seekd's.
		data, _ := read(filepath.Join(c.receiptDir(), c.host+".json"))
		_ = json.Unmarshal(data, &d.found)
		d.receipted = len(d.found) > 0
	}
	after, err := change(d)
	if err != nil {
		return nil, err
	}
	changes, err := edit(c.path, before, after)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	var data []byte
	if len(d.found) > 0 {
		data, _ = json.Marshal(d.found) // strings cannot fail
	}
	receipt, err := own(c.receiptDir(), c.host+".json", data)
	for i := range receipt {
		receipt[i].private = true // what was replaced may hold a key
	}
	if plan = append(receipt, changes...); data == nil {
		slices.Reverse(plan) // the receipt is written first and removed last
	}
	if err == nil && d.drops {
		return withCopy(plan, c.path, before)
	}
	return plan, err
}

// receiptDir keeps a draft's found between connecting and disconnecting.
func (c config) receiptDir() string { return filepath.Join(dataHome(), "seekd", "receipts") }

// snippet returns the settings as a file of their own.
func snippet(settings []setting) string {
	doc, _ := jsonc.Parse(nil)
	d := &draft{Doc: doc, found: map[string]string{}}
	_ = d.add(settings) // nothing is in their way
	return strings.TrimSpace(string(d.Bytes()))
}
