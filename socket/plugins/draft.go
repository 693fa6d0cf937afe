package plugins

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"seekd/socket/plugins/internal/jsonc"
)

// A setting is one thing that seekd needs in a config.
type setting struct {
	section string // the top-level key of the object or list that holds it
	key     string // its key in an object; "" in a list
	value   any    // a string, a list or a server
	// soft settings yield to a value that the user has chosen.
	soft bool
	// wildcard is the key to which a string in place of the section applies.
	wildcard string
	// needless settings are not added, but are withdrawn if they once were.
	needless bool
}

// The keys of a receipt that are about the whole file.
const (
	blankFile = ""     // what it had, if that was next to nothing
	madeFile  = "made" // present if there was none
)

// A draft is a config that is being edited.
type draft struct {
	*jsonc.Doc
	original  []byte
	connected bool // it was, before this edit
	receipted bool // and found is from then
	drops     bool // the edit takes out something that seekd did not write
	// found has what the user had in the places that seekd has written to, by path.
	// A place that is missing, or "", had nothing.
	found map[string]string
}

// isOurs reports whether the file has s, and s can only have come from seekd.
func (d *draft) isOurs(s setting) bool {
	return strings.Contains(s.key+s.name(), "seekd") && d.has(s)
}

// has reports whether the file has s. A server counts whichever seekd it runs.
func (d *draft) has(s setting) bool {
	if _, isServer := s.value.(server); isServer {
		return d.entry(s).isOurs()
	}
	return name(d.Value(d.path(s))) == s.name()
}

// isAsWritten reports whether the user has added nothing to s, or only what they
// had there before.
func (d *draft) isAsWritten(s setting) bool {
	if _, isServer := s.value.(server); isServer {
		return d.entry(s).isPlain()
	}
	text := d.Text(d.path(s))
	return text == d.found[s.id()] || squeeze(text) == squeeze(encode(s.value))
}

// lostComments reports whether the edit has taken any comment out.
func (d *draft) lostComments() bool {
	was, _ := jsonc.Parse(d.original) // d was parsed from it
	return d.Comments() < was.Comments()
}

// path says where s is in the file, or would go.
func (d *draft) path(s setting) []string {
	if s.key != "" {
		return []string{s.section, s.key}
	}
	items, _ := d.Value([]string{s.section}).([]any)
	if i := slices.IndexFunc(items, func(item any) bool { return name(item) == s.name() }); i >= 0 {
		return []string{s.section, strconv.Itoa(i)}
	}
	return []string{s.section, jsonc.End}
}

func (s setting) name() string { return name(s.value) }

// name is a string itself, or the first of a list, whose rest is the user's to change.
func name(value any) string {
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	s, _ := value.(string)
	return s
}

func (s setting) id() string {
	if s.key != "" {
		return s.section + "." + s.key
	}
	return s.section + "." + s.name()
}

func (d *draft) add(settings []setting) error {
	if d.original == nil {
		d.found[madeFile] = ""
	} else if isBlank(string(d.original), "{}") {
		d.found[blankFile] = string(d.original)
	}
	for _, s := range settings {
		if s.needless {
			continue
		}
		if err := d.openSection(s); err != nil {
			return err
		}
		if err := d.put(s); err != nil {
			return err
		}
	}
	return nil
}

// openSection makes sure that the object or list for s is there.
func (d *draft) openSection(s setting) error {
	path := []string{s.section}
	old := d.Text(path)
	empty := s.emptySection(old)
	switch {
	case old == "":
		return d.Set(path, empty)
	case old[0] == empty[0] && !isBlank(old, empty):
		return nil
	case old[0] == empty[0], old == "null", old == "false", old[0] == '"' && s.wildcard != "":
		d.found[s.section] = old
		return d.Set(path, empty)
	}
	return fmt.Errorf("its %q should be of the form %c...%c", s.section, empty[0], empty[len(empty)-1])
}

// emptySection is the section without s, given what the user had in its place.
func (s setting) emptySection(found string) string {
	switch {
	case s.key == "":
		return "[]"
	case s.wildcard != "" && strings.HasPrefix(found, `"`):
		return fmt.Sprintf("{%s: %s}", quote(s.wildcard), found)
	}
	return "{}"
}

func (d *draft) put(s setting) error {
	if want, ok := s.value.(server); ok {
		return d.putServer(s, want)
	}
	path := d.path(s)
	old := d.Text(path)
	if d.has(s) || s.soft && old != "" {
		if !d.connected {
			d.found[s.id()] = old
		}
		return nil
	}
	if old != "" {
		d.found[s.id()] = old
	}
	return d.Set(path, encode(s.value))
}

// withdraw undoes add, and returns the file's contents, nil if add made it.
func (d *draft) withdraw(settings []setting) ([]byte, error) {
	if !d.connected {
		return d.original, nil
	}
	defer clear(d.found)
	for _, s := range slices.Backward(settings) {
		if d.has(s) {
			if err := d.takeBack(s); err != nil {
				return nil, err
			}
		}
		if section := []string{s.section}; isBlank(d.Text(section), s.emptySection(d.found[s.section])) {
			if err := d.restore(section, s.section); err != nil {
				return nil, err
			}
		}
	}
	if !isBlank(string(d.Bytes()), "{}") {
		return d.Bytes(), nil
	}
	if file, ok := d.found[blankFile]; ok {
		return []byte(file), nil
	}
	if _, made := d.found[madeFile]; made {
		return nil, nil
	}
	return d.Bytes(), nil
}

// restore puts back what was found at path, or else deletes what is there.
func (d *draft) restore(path []string, id string) error {
	if old := d.found[id]; old != "" {
		return d.Set(path, old)
	}
	d.Delete(path)
	return nil
}

// isBlank reports whether text is nothing, or empty, but for white space.
func isBlank(text, empty string) bool {
	return squeeze(text) == "" || squeeze(text) == squeeze(empty)
}

func squeeze(text string) string {
	return strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "\uFEFF", "").Replace(text)
}

// encode writes a value on one line, spaced as people do.
func encode(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "\t")
	_ = enc.Encode(value) // strings, lists and servers cannot fail
	return strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace(b.String())
}
