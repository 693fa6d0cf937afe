package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A document is config.toml with the place of everything in it, so that errors
// can name a line and edits can leave the rest alone.
type document struct {
	text  string
	pairs []pair
	// ends has, for each [section] and for "" above them, the offset after its last line.
	ends map[string]int
}

// A pair is one key and its value.
type pair struct {
	key, text  string // the key is whole: "cache.ttl"
	line       int
	start, end int // of key = value
	valueStart int
}

// parseTOML returns, even with an error, the pairs that come before it.
func parseTOML(path, text string) (document, error) {
	doc := document{text: text, ends: map[string]int{"": 0}}
	if text == "" {
		return doc, nil
	}
	var p unstable.Parser
	var section string
	for p.Reset([]byte(text)); p.NextExpression(); {
		var end int
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			end = doc.add(node, section)
		} else {
			section, _, end = dottedKey(node)
		}
		doc.ends[section] = doc.lineEnd(end)
	}
	// The decoder also finds what the parser does not look for, such as a key given twice.
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return doc, fmt.Errorf(`%s:%d: %s (a line is key = "value")`, path, line, strings.TrimPrefix(bad.Error(), "toml: "))
	} else if err != nil {
		return doc, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

// add notes a key and value, and returns the offset at which they end.
func (d *document) add(node *unstable.Node, section string) int {
	key, start, keyEnd := dottedKey(node)
	if section != "" {
		key = section + "." + key
	}
	end := int(node.Raw.Offset + node.Raw.Length)
	if value := node.Value(); value.Kind == unstable.InlineTable {
		for children := value.Children(); children.Next(); {
			d.add(children.Node(), key)
		}
	} else {
		d.pairs = append(d.pairs, pair{
			key: key, text: valueText(value), line: 1 + strings.Count(d.text[:start], "\n"),
			start: start, end: end, valueStart: end - len(strings.TrimLeft(d.text[keyEnd:end], " \t=")),
		})
	}
	return end
}

func dottedKey(node *unstable.Node) (key string, start, end int) {
	var parts []string
	for it := node.Key(); it.Next(); {
		raw := it.Node().Raw
		if parts == nil {
			start = int(raw.Offset)
		}
		parts, end = append(parts, string(it.Node().Data)), int(raw.Offset+raw.Length)
	}
	return strings.Join(parts, "."), start, end
}

// valueText returns a value as a variable would hold it.
func valueText(node *unstable.Node) string {
	switch node.Kind {
	case unstable.Array:
		var items []string
		for it := node.Children(); it.Next(); {
			items = append(items, valueText(it.Node()))
		}
		return JoinList(items)
	case unstable.Integer, unstable.Float:
		return strings.ReplaceAll(string(node.Data), "_", "")
	default:
		return string(node.Data)
	}
}

func (d *document) lineEnd(offset int) int {
	if i := strings.IndexByte(d.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(d.text)
}

// replace returns the text with p's value changed, or with p gone if value is empty.
func (d *document) replace(p pair, value string) string {
	if value != "" {
		return d.text[:p.valueStart] + value + d.text[p.end:]
	}
	before, after := strings.TrimRight(d.text[:p.start], " \t"), strings.TrimLeft(d.text[p.end:], " \t")
	return before + strings.TrimPrefix(after, "\n")
}

// insert returns the text with a key that it did not have.
func (d *document) insert(key, value string) string {
	section, name, nested := strings.Cut(key, ".")
	at, hasSection := d.ends[section]
	line := name + " = " + value + "\n"
	switch dotted := strings.Contains("\n"+d.text[:d.ends[""]], "\n"+section+"."); {
	case !nested || dotted:
		at, line = d.ends[""], key+" = "+value+"\n"
	case !hasSection:
		at, line = len(d.text), "["+section+"]\n"+line
		if d.text != "" {
			line = "\n" + line
		}
	}
	return withNewline(d.text[:at]) + line + d.text[at:]
}

// literal returns a checked value of the setting in TOML.
func (s *Setting) literal(value string) string {
	if s.isList {
		items, _ := splitList(value)
		for i, item := range items {
			items[i] = strconv.Quote(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	if n, err := strconv.Atoi(value); err == nil && strconv.Itoa(n) == value || value == "true" || value == "false" {
		return value
	}
	return strconv.Quote(value) // Go's escapes are TOML's for all that is printable
}

func withNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
