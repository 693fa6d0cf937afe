// Package tomledit reads and edits a TOML file that a person keeps. Every line outside
// the edit stays as it was, and deleting what was added gives back the original.
//
// A path names keys from the root down. A table is given and returned as a JSON
// object, so that a TOML file can be edited as a JSON one is.
package tomledit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const byteOrderMark = "\uFEFF"

// A Doc is a parsed file.
type Doc struct {
	// Statements are in the file's order. Those of an inline table follow its own.
	Statements []Statement

	text          string // in whole lines, without the mark
	root          map[string]any
	mark          string // the byte order mark, if the file has one
	newline       string
	noLastNewline bool
}

// A Statement is a table's header, or a key with its value.
type Statement struct {
	Path             []string
	Line             int
	Values           []string // the value without its quotes, or an array's items
	IsArray, IsTable bool

	header, inline         bool
	start, valueStart, end int
}

// Parse reads a file. With an error, it returns the statements that come before it.
func Parse(data []byte) (*Doc, error) {
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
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
	return d, d.load(text)
}

func (d *Doc) load(text string) error {
	d.text, d.Statements, d.root = text, nil, nil
	var p unstable.Parser
	var table []string
	for p.Reset([]byte(text)); p.NextExpression(); {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			d.add(node, table, false)
		} else {
			table = d.add(node, nil, false)
		}
	}
	// The decoder also finds what the parser does not look for, such as a key given twice.
	err := toml.Unmarshal([]byte(text), &d.root)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return err
}

// add appends the statement of a node in the given table, and returns its path.
func (d *Doc) add(node *unstable.Node, table []string, inline bool) []string {
	s := Statement{Path: slices.Clone(table), header: node.Kind != unstable.KeyValue, inline: inline}
	for it := node.Key(); it.Next(); {
		raw := it.Node().Raw
		if s.end == 0 {
			s.start = int(raw.Offset)
		}
		s.Path, s.end = append(s.Path, string(it.Node().Data)), int(raw.Offset+raw.Length)
	}
	s.Line = 1 + strings.Count(d.text[:s.start], "\n")
	s.IsTable = s.header || node.Value().Kind == unstable.InlineTable
	if !s.header {
		s.valueStart = len(d.text) - len(strings.TrimLeft(d.text[s.end:], " \t="))
		s.end = int(node.Raw.Offset + node.Raw.Length)
		s.Values, s.IsArray = values(node.Value()), node.Value().Kind == unstable.Array
	}
	d.Statements = append(d.Statements, s)
	if s.IsTable && !s.header {
		for it := node.Value().Children(); it.Next(); {
			d.add(it.Node(), s.Path, true)
		}
	}
	return s.Path
}

func values(node *unstable.Node) (items []string) {
	switch node.Kind {
	case unstable.Array:
		for it := node.Children(); it.Next(); {
			items = append(items, values(it.Node())...)
		}
		return items
	case unstable.Integer, unstable.Float:
		return []string{strings.ReplaceAll(string(node.Data), "_", "")}
	default:
		return []string{string(node.Data)}
	}
}

func isUnder(path, table []string) bool {
	return len(path) >= len(table) && slices.Equal(path[:len(table)], table)
}

// lineEnd returns the offset of the line after the one that holds offset.
func (d *Doc) lineEnd(offset int) int { return offset + strings.IndexByte(d.text[offset:], '\n') + 1 }

// Bytes returns the file as it is now.
func (d *Doc) Bytes() []byte {
	if d.noLastNewline {
		return []byte(d.mark + strings.TrimSuffix(d.text, d.newline))
	}
	return []byte(d.mark + d.text)
}

// Comments returns a count that falls when a comment is taken out.
func (d *Doc) Comments() int { return strings.Count(d.text, "#") }

// Value returns the value at path, or nil.
func (d *Doc) Value(path []string) any {
	var value any = d.root
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Text returns the value at path as it is written, a table as JSON, or "" if there is none.
func (d *Doc) Text(path []string) string {
	if i := d.find(path); i >= 0 {
		return d.text[d.Statements[i].valueStart:d.Statements[i].end]
	}
	if value := d.Value(path); value != nil {
		text, _ := json.Marshal(value) // what TOML holds, JSON can
		return string(text)
	}
	return ""
}

// find returns the index of the statement that gives path its value, or -1.
func (d *Doc) find(path []string) int {
	return slices.IndexFunc(d.Statements, func(s Statement) bool { return !s.header && slices.Equal(s.Path, path) })
}

// Set puts text at path. A JSON object, whose values must be TOML too, becomes a
// table at the end of the file; an empty one is left implicit. New keys must need no quotes.
func (d *Doc) Set(path []string, text string) error {
	var table map[string]json.RawMessage
	edited := d.text
	switch i := d.find(path); {
	case i >= 0:
		edited = d.text[:d.Statements[i].valueStart] + text + d.text[d.Statements[i].end:]
	case json.Unmarshal([]byte(text), &table) != nil:
		edited = d.withKey(path, text)
	case len(table) > 0:
		d.AddTable(path)
		edited = d.text
		for _, key := range slices.Sorted(maps.Keys(table)) {
			edited += key + " = " + string(table[key]) + d.newline
		}
	}
	if d.load(edited) != nil {
		return fmt.Errorf("%s cannot be set beside what is there", strings.Join(path, "."))
	}
	return nil
}

// AddTable puts the header of a table that the file lacks at its end.
func (d *Doc) AddTable(path []string) {
	if d.text != "" {
		d.text += d.newline
	}
	_ = d.load(d.text + "[" + strings.Join(path, ".") + "]" + d.newline) // the next Set reports a clash
}

// withKey returns the text with a line after the last key of the deepest table that has a header.
func (d *Doc) withKey(path []string, value string) string {
	at, depth, inTable := d.preambleEnd(), 0, true
	for _, s := range d.Statements {
		if s.header {
			inTable = len(s.Path) > depth && isUnder(path, s.Path)
		}
		if s.header && inTable {
			depth = len(s.Path)
		}
		if inTable && !s.inline {
			at = d.lineEnd(s.end)
		}
	}
	return d.text[:at] + strings.Join(path[depth:], ".") + " = " + value + d.newline + d.text[at:]
}

// preambleEnd returns the offset after the comments at the top that are about the whole
// file: those before a blank line, or else a #:schema directive, which works only there.
func (d *Doc) preambleEnd() (afterDirective int) {
	for at := 0; at < len(d.text); at = d.lineEnd(at) {
		switch line := strings.TrimSpace(d.text[at:d.lineEnd(at)]); {
		case line == "":
			return at
		case line[0] != '#':
			return afterDirective
		case strings.HasPrefix(line, "#:"):
			afterDirective = d.lineEnd(at)
		}
	}
	return len(d.text)
}

// Delete removes the lines of the key or table at path, and a blank line above each
// header. It cannot remove a part of an inline table.
func (d *Doc) Delete(path []string) {
	text := d.text
	for _, s := range slices.Backward(d.Statements) {
		if isUnder(s.Path, path) && !s.inline {
			before := strings.TrimRight(text[:s.start], " \t[")
			if s.header && strings.HasSuffix("\n"+before, "\n"+d.newline) {
				before = strings.TrimSuffix(before, d.newline)
			}
			text = before + text[d.lineEnd(s.end):]
		}
	}
	_ = d.load(text) // less of a valid file is valid
}

// Unset removes one key with its value, and keeps what else is on its line.
func (d *Doc) Unset(path []string) {
	if i := d.find(path); i >= 0 {
		s := d.Statements[i]
		before, after := strings.TrimRight(d.text[:s.start], " \t"), strings.TrimLeft(d.text[s.end:], " \t,")
		if after[0] == '}' {
			before = strings.TrimSuffix(before, ",")
		}
		_ = d.load(before + strings.TrimPrefix(after, d.newline))
	}
}
