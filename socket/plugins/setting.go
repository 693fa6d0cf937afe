package plugins

import (
	"encoding/json"
	"slices"
	"strings"
)

// A setting is one value that seekd adds to a config. Backups hold the exported fields.
type setting struct {
	// Path leads to the value. In a list, a step is an index or an item's name.
	Path  []string `json:"path"`
	Value any      `json:"value"`
	// InList says that the value is an item of a list, named by the last step.
	InList bool `json:"inList,omitempty"`
	// Existing is how many steps of Path lead to something that is there already.
	// The objects and lists below it are created when needed, and removed when empty.
	Existing int `json:"existing,omitempty"`
	// Empty has, by key, the objects on Path that are more than {} when empty.
	Empty map[string]string `json:"empty,omitempty"`

	optional bool   // a value that the user has chosen stays
	unwanted bool   // the value is not added, and is removed if seekd added it before
	wildcard string // the key that a string in place of the parent object stands for
}

// listItem is the setting that adds value to the list at path.
func listItem(value any, path ...string) setting {
	return setting{Path: append(path, name(value)), Value: value, InList: true}
}

// name is a string itself, or the first item of a list, whose rest is the user's to change.
func name(value any) string {
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	s, _ := value.(string)
	return s
}

// backupKey is the key of a path in a backup.
func backupKey(path []string) string { return strings.Join(path, ".") }

func (s setting) equal(other setting) bool {
	return slices.Equal(s.Path, other.Path) && encode(s.Value) == encode(other.Value)
}

// emptyParent returns the text of the object or list at s.Path[:depth] with nothing
// added, given what the user had in its place.
func (s setting) emptyParent(depth int, replaced string) string {
	switch {
	case s.InList && depth == len(s.Path)-1:
		return "[]"
	case s.wildcard != "" && strings.HasPrefix(replaced, `"`):
		return "{" + quote(s.wildcard) + ": " + replaced + "}"
	case s.Empty[s.Path[depth-1]] != "":
		return s.Empty[s.Path[depth-1]]
	}
	return "{}"
}

// isBlank reports whether text is nothing, or the same as empty, but for white space.
func isBlank(text, empty string) bool {
	return withoutSpace(text) == "" || withoutSpace(text) == withoutSpace(empty)
}

func withoutSpace(text string) string {
	return strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "\uFEFF", "").Replace(text)
}

// encode writes a value as JSON on one line, with a space after each colon and comma.
func encode(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "\t")
	_ = enc.Encode(value) // strings, lists and servers cannot fail
	return strings.NewReplacer(",\n", ", ", "\n", "", "\t", "").Replace(b.String())
}
