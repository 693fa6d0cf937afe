// Package jsonc edits a JSON file that a person keeps, and may have put
// comments and trailing commas in. Every byte outside the edit stays as it was,
// new lines follow the file's layout, and deleting what was added gives back the
// original.
//
// A path names object members from the root down. In a list, its step is an
// index, or [End].
package jsonc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// End is the step past the last element of a list.
const End = "-"

const (
	byteOrderMark = "\uFEFF"
	space         = " \t\r\n"
)

// A Doc is a parsed file whose root is an object.
type Doc struct {
	root    hujson.Value
	mark    string // the byte order mark, if the file has one
	newline string
}

// Parse reads a file. One with no value in it counts as an empty object.
func Parse(data []byte) (*Doc, error) {
	d := &Doc{newline: "\n"}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	// The parser wants a newline after a last comment. Bytes takes it off again.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		saved := text
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += d.newline
		}
		var stillErr error
		if root, stillErr = hujson.Parse([]byte(text + "{}" + d.newline + "\n")); stillErr != nil {
			_, asSaved := hujson.Parse([]byte(saved)) // this error names no line past the file's last
			return nil, errors.New(strings.TrimPrefix(cmp.Or(asSaved, err).Error(), "hujson: "))
		}
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	d.root = root
	return d, nil
}

// Comments returns how much of d is comments, in bytes other than white space.
func (d *Doc) Comments() int {
	bare := d.root.Clone()
	bare.Minimize()
	count := func(data []byte) (n int) {
		for _, b := range data {
			if !strings.ContainsRune(space+",", rune(b)) { // Minimize takes trailing commas out too
				n++
			}
		}
		return n
	}
	return count(d.root.Pack()) - count(bare.Pack())
}

// Bytes returns the file as it is now.
func (d *Doc) Bytes() []byte {
	return append([]byte(d.mark), bytes.TrimSuffix(d.root.Pack(), []byte("\n"))...)
}

// Text returns the value at path as it is written, or "" if there is none.
func (d *Doc) Text(path []string) string {
	v, _ := d.find(path)
	if v == nil {
		return ""
	}
	return hujson.Value{Value: v.Value}.String()
}

// Value returns the value at path as encoding/json gives it, or nil.
func (d *Doc) Value(path []string) any {
	var value any
	if data, err := hujson.Standardize([]byte(d.Text(path))); err == nil {
		_ = json.Unmarshal(data, &value) // valid, but for a number out of range
	}
	return value
}

// Set puts text, which is JSON, at path. The object or list that is to hold it
// must be there. A new member goes last.
func (d *Doc) Set(path []string, text string) error {
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		return err
	}
	if v, _ := d.find(path); v != nil {
		v.Value = value.Value
		return nil
	}
	parent, lead := d.find(path[:len(path)-1])
	c, ok := open(parent)
	if !ok {
		return errors.New("nothing holds " + strings.Join(path, "."))
	}
	c.add(path[len(path)-1], value, d.layout(c, lead))
	c.store(parent)
	return nil
}

// Delete removes the value at path, if there is one. Comments around it stay.
func (d *Doc) Delete(path []string) {
	parent, _ := d.find(path[:len(path)-1])
	if c, ok := open(parent); ok {
		if i := c.index(path[len(path)-1]); i >= 0 {
			c.remove(i)
			c.store(parent)
		}
	}
}

// find returns the value at path, or nil, and the line break and indent before
// its member, which are "" if that does not start a line.
func (d *Doc) find(path []string) (v *hujson.Value, lead string) {
	v, lead = &d.root, d.newline
	for _, step := range path {
		c, _ := open(v)
		i := c.index(step)
		if i < 0 {
			return nil, ""
		}
		lead = d.lead(c.members[i].Name.BeforeExtra)
		switch holder := v.Value.(type) {
		case *hujson.Object:
			v = &holder.Members[i].Value
		case *hujson.Array:
			v = &holder.Elements[i]
		}
	}
	return v, lead
}

func (d *Doc) lead(before hujson.Extra) string {
	i := bytes.LastIndexByte(before, '\n')
	if i < 0 {
		return ""
	}
	line := before[i+1:]
	return d.newline + string(line[:len(line)-len(bytes.TrimLeft(line, space))])
}

// A layout is the white space before a new member and, if it is the first,
// before the closing bracket.
type layout struct{ member, closing string }

// layout lines a new member of c up with the last one, or else indents it one
// step further than c, which follows lead.
func (d *Doc) layout(c container, lead string) layout {
	if n := len(c.members); n > 0 {
		sibling := d.lead(c.members[n-1].Name.BeforeExtra)
		if sibling == "" && endsInLineComment(c.tail) {
			sibling = d.newline
		}
		return layout{member: cmp.Or(sibling, " ")}
	}
	if lead == "" && !endsInLineComment(c.tail) {
		return layout{}
	}
	lead, step := cmp.Or(lead, d.newline), "  "
	if root, _ := open(&d.root); len(root.members) > 0 {
		step = cmp.Or(strings.TrimLeft(d.lead(root.members[0].Name.BeforeExtra), "\r\n"), step)
	}
	return layout{member: lead + step, closing: lead}
}

// A container is an object or a list in one form. What comes before a member is
// in its Name.BeforeExtra, also in a list, whose members have no name.
type container struct {
	list    bool
	members []hujson.ObjectMember
	tail    hujson.Extra // what comes before the closing bracket
}

func open(v *hujson.Value) (c container, ok bool) {
	if v == nil {
		return c, false
	}
	switch holder := v.Value.(type) {
	case *hujson.Object:
		return container{members: holder.Members, tail: holder.AfterExtra}, true
	case *hujson.Array:
		c = container{list: true, tail: holder.AfterExtra}
		for _, element := range holder.Elements {
			name := hujson.Value{BeforeExtra: element.BeforeExtra}
			element.BeforeExtra = nil
			c.members = append(c.members, hujson.ObjectMember{Name: name, Value: element})
		}
		return c, true
	}
	return c, false
}

func (c *container) store(v *hujson.Value) {
	if !c.list {
		v.Value = &hujson.Object{Members: c.members, AfterExtra: c.tail}
		return
	}
	list := &hujson.Array{AfterExtra: c.tail}
	for _, m := range c.members {
		m.Value.BeforeExtra = m.Name.BeforeExtra
		list.Elements = append(list.Elements, m.Value)
	}
	v.Value = list
}

// index finds a member, or gives -1. Of two with one name, the last counts, as
// it does for the hosts.
func (c *container) index(step string) int {
	for i, m := range slices.Backward(c.members) {
		if name, named := m.Name.Value.(hujson.Literal); named && name.String() == step || c.list && strconv.Itoa(i) == step {
			return i
		}
	}
	return -1
}

// The parser records a trailing comma as a last AfterExtra that is not nil.
func (c *container) trailingComma() bool {
	return len(c.members) > 0 && c.members[len(c.members)-1].Value.AfterExtra != nil
}

// add puts a member after the last one, and after the comments that follow that.
func (c *container) add(name string, value hujson.Value, l layout) {
	comments := bytes.TrimRight(c.tail, space)
	m := hujson.ObjectMember{Value: value}
	m.Name.BeforeExtra = slices.Concat(comments, []byte(l.member))
	if !c.list {
		m.Name.Value, m.Value.BeforeExtra = hujson.String(name), hujson.Extra(" ")
	}
	if c.trailingComma() {
		m.Value.AfterExtra = hujson.Extra{}
	}
	c.tail = c.tail[len(comments):]
	if len(c.members) == 0 && len(comments) == 0 {
		c.tail = hujson.Extra(l.closing)
	}
	c.members = append(c.members, m)
}

func (c *container) remove(i int) {
	gone, comma := c.members[i], c.trailingComma()
	c.members = slices.Delete(c.members, i, i+1)
	next := &c.tail
	if i < len(c.members) {
		next = &c.members[i].Name.BeforeExtra
	}
	*next = join(gone.Name.BeforeExtra, join(gone.Value.AfterExtra, *next))
	if i == 0 || i < len(c.members) {
		return
	}
	last := &c.members[i-1].Value
	if comma {
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
	} else {
		c.tail, last.AfterExtra = slices.Concat(last.AfterExtra, c.tail), nil
	}
}

// join closes the gap between a and b. It drops the white space at the end of
// a, unless a line comment needs that to end it.
func join(a, b hujson.Extra) hujson.Extra {
	if endsInLineComment(a) && !bytes.HasPrefix(bytes.TrimLeft(b, " \t\r"), []byte("\n")) {
		return slices.Concat(a, b)
	}
	return slices.Concat(bytes.TrimRight(a, space), b)
}

// endsInLineComment asks the parser, which refuses one that no newline ends.
func endsInLineComment(extra hujson.Extra) bool {
	_, err := hujson.Parse(append([]byte("0"), bytes.TrimRight(extra, space)...))
	return err != nil
}
