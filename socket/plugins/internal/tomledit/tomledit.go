// Package tomledit edits a TOML file that a person keeps. Every line outside the
// edit stays as it was, and deleting what was added gives back the original.
//
// A path names keys from the root down. Its methods are those of package jsonc,
// so a table is given and returned as a JSON object.
package tomledit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const byteOrderMark = "\uFEFF"

// A Doc is a parsed file.
type Doc struct {
	statements    []statement
	mark          string // the byte order mark, if the file has one
	newline       string
	noLastNewline bool
}

// A statement is a table's header, a key with its value, or else a comment or a
// blank line, which have no path.
type statement struct {
	text   string   // whole lines
	path   []string // from the root
	header bool
}

// Parse reads a file.
func Parse(data []byte) (*Doc, error) {
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if _, err := decode(text); err != nil {
		return nil, err
	}
	d := &Doc{newline: "\n", noLastNewline: text != "" && !strings.HasSuffix(text, "\n")}
	if marked {
		d.mark = byteOrderMark
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if d.noLastNewline {
		text += d.newline
	}
	var s statement
	var table []string
	for line := range strings.Lines(text) {
		s.text += line
		value, err := decode(s.text)
		switch {
		case err != nil:
			continue // a value of several lines
		case strings.HasPrefix(strings.TrimSpace(s.text), "["):
			table = onlyPath(value)
			s.path, s.header = table, true
		case len(value) > 0:
			key, _, _ := s.split()
			value, _ = decode(key + "0")
			s.path = slices.Concat(table, onlyPath(value))
		}
		d.statements, s = append(d.statements, s), statement{}
	}
	return d, nil
}

func decode(text string) (table map[string]any, err error) {
	err = toml.Unmarshal([]byte(text), &table)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return table, err
}

// onlyPath returns the keys of nested tables that have one key each.
func onlyPath(table map[string]any) []string {
	for key, value := range table {
		inner, _ := value.(map[string]any)
		return append([]string{key}, onlyPath(inner)...)
	}
	return nil
}

// split cuts a statement around its value.
func (s statement) split() (key, value, rest string) {
	value = strings.TrimLeft(s.text[s.index('=', "=0")+1:], " \t")
	key = strings.TrimSuffix(s.text, value)
	value = strings.TrimSpace(s.text[len(key):s.index('#', "")])
	return key, value, s.text[len(key)+len(value):]
}

// index finds the first c that is not in a string or list, which is where the text
// so far is valid with the given ending. It returns the text's length if there is none.
func (s statement) index(c byte, ending string) int {
	for i := range len(s.text) {
		if s.text[i] != c {
			continue
		}
		if _, err := decode(s.text[:i] + ending); err == nil {
			return i
		}
	}
	return len(s.text)
}

func (s statement) isUnder(path []string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

func (d *Doc) text() string {
	var b strings.Builder
	for _, s := range d.statements {
		b.WriteString(s.text)
	}
	return b.String()
}

// Bytes returns the file as it is now.
func (d *Doc) Bytes() []byte {
	if d.noLastNewline {
		return []byte(d.mark + strings.TrimSuffix(d.text(), d.newline))
	}
	return []byte(d.mark + d.text())
}

// Comments returns a count that falls when a comment is taken out.
func (d *Doc) Comments() int { return strings.Count(d.text(), "#") }

// Value returns the value at path, or nil.
func (d *Doc) Value(path []string) any {
	var value any
	value, _ = decode(d.text())
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Text returns the value at path as it is written, a table as JSON, or "" if there is none.
func (d *Doc) Text(path []string) string {
	if i := d.find(path); i >= 0 {
		_, value, _ := d.statements[i].split()
		return value
	}
	if value := d.Value(path); value != nil {
		text, _ := json.Marshal(value) // what TOML holds, JSON can
		return string(text)
	}
	return ""
}

// find returns the index of the statement that gives path its value, or -1.
func (d *Doc) find(path []string) int {
	return slices.IndexFunc(d.statements, func(s statement) bool { return !s.header && slices.Equal(s.path, path) })
}

// Set puts text at path. A JSON object, whose values must be TOML too, becomes a
// table at the end of the file; an empty one is left implicit. New keys must need no quotes.
func (d *Doc) Set(path []string, text string) error {
	var table map[string]json.RawMessage
	switch i := d.find(path); {
	case i >= 0:
		key, _, rest := d.statements[i].split()
		d.statements[i].text = key + text + rest
	case json.Unmarshal([]byte(text), &table) != nil:
		d.addKey(path, text)
	case len(table) > 0:
		d.addTable(path, table)
	}
	if _, err := decode(d.text()); err != nil {
		return fmt.Errorf("%s cannot be set beside what is there", strings.Join(path, "."))
	}
	return nil
}

func (d *Doc) addTable(path []string, table map[string]json.RawMessage) {
	if len(d.statements) > 0 {
		d.statements = append(d.statements, statement{text: d.newline})
	}
	d.statements = append(d.statements, statement{"[" + strings.Join(path, ".") + "]" + d.newline, path, true})
	for _, key := range slices.Sorted(maps.Keys(table)) {
		d.addKey(append(slices.Clone(path), key), string(table[key]))
	}
}

// addKey adds a line after the last key of the deepest table that has a header.
func (d *Doc) addKey(path []string, value string) {
	added := statement{path: path}
	at, depth, inTable := d.preambleLength(), 0, true
	for i, s := range d.statements {
		if s.header {
			inTable = len(s.path) > depth && added.isUnder(s.path)
		}
		if s.header && inTable {
			depth = len(s.path)
		}
		if s.path != nil && inTable {
			at = i + 1
		}
	}
	added.text = strings.Join(path[depth:], ".") + " = " + value + d.newline
	d.statements = slices.Insert(d.statements, at, added)
}

// preambleLength counts the comments at the top that are about the whole file: those
// before a blank line, or else a #:schema directive, which works only there.
func (d *Doc) preambleLength() (n int) {
	for i, s := range d.statements {
		switch {
		case s.path != nil:
			return n
		case strings.TrimSpace(s.text) == "":
			return i
		case strings.HasPrefix(s.text, "#:"):
			n = i + 1
		}
	}
	return len(d.statements)
}

// Delete removes the key or table at path, and a blank line above each header. It
// cannot remove a part of an inline table.
func (d *Doc) Delete(path []string) {
	var kept []statement
	for _, s := range d.statements {
		switch last := len(kept) - 1; {
		case !s.isUnder(path):
			kept = append(kept, s)
		case s.header && last >= 0 && kept[last].text == d.newline:
			kept = kept[:last]
		}
	}
	d.statements = kept
}
