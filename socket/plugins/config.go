package plugins

import (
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
func (c config) plan(settings []setting, change func(*draft) ([]byte, error)) (Plan, error) {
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
	receipt := c.receipt(d.connected)
	if d.connected && len(receipt.found) > 0 {
		d.found, d.receipted = receipt.found, true
	}
	after, err := change(d)
	if err != nil {
		return nil, err
	}
	changes, err := edit(c.path, before, after)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	if d.drops || d.connected && d.lostComments() {
		if changes, err = withCopy(changes, c.path, before); err != nil {
			return nil, err
		}
	}
	saving, err := receipt.save(d.found)
	if err == nil && !d.connected && receipt.hasValues() { // seekd's entry was taken out by hand
		saving, err = withCopy(saving, filepath.Join(receiptDir(), receipt.name), receipt.data)
	}
	if len(d.found) == 0 { // a receipt is written first, and removed last
		return append(changes, saving...), err
	}
	return append(saving, changes...), err
}

// snippet returns the settings as a file of their own.
func snippet(settings []setting) string {
	doc, _ := jsonc.Parse(nil)
	d := &draft{Doc: doc, found: map[string]string{}}
	_ = d.add(settings) // nothing is in their way
	return strings.TrimSpace(string(d.Bytes()))
}
