package page

import (
	"slices"
	"strings"
	"unicode"

	"seekd/search"
)

// maxOutline bounds an outline, which would otherwise cost a long page more
// tokens than the text that was asked for.
const maxOutline = 200

// A Heading is one line of a page's outline.
type Heading struct {
	Level   int
	Heading string
}

// outline returns the headings among blocks, and how many it left out. The
// deepest are left out first.
func outline(text string, blocks []block) (headings []Heading, omitted int) {
	var quota [7]int
	for _, b := range blocks {
		quota[b.level]++
	}
	room := maxOutline
	quota[0] = 0
	for level, n := range quota {
		quota[level] = min(n, room)
		room -= quota[level]
		omitted += n - quota[level]
	}
	for _, b := range blocks {
		if quota[b.level] > 0 {
			quota[b.level]--
			headings = append(headings, Heading{b.level, search.Truncate(headingText(lineAt(text, b.start)), 200)})
		}
	}
	return headings, omitted
}

// headingText returns a heading's line without its marks, escapes and link targets.
func headingText(line string) string {
	line = strings.TrimSpace(line[headingLevel(line):])
	if closed := strings.TrimRight(line, "#"); strings.HasSuffix(closed, " ") {
		line = closed
	}
	if !strings.ContainsAny(line, `[\`) {
		return search.Plain(line)
	}
	var text []byte
	bracket := -1 // where in text the last [ is
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line) && strings.IndexByte("\\`*_{}[]()<>#+-.!|~", line[i+1]) >= 0:
			i++
		case c == '[':
			bracket = len(text)
		case bracket >= 0 && strings.HasPrefix(line[i:], "]("):
			text, bracket = slices.Delete(text, bracket, bracket+1), -1
			_, rest, _ := strings.Cut(line[i:], ")")
			i = len(line) - len(rest) - 1
			continue
		}
		text = append(text, line[i])
	}
	return search.Plain(string(text))
}

// findSection returns the blocks of the section whose heading is name, or nil.
// The same words in any case are preferred to the same letters and digits, which
// also match the slug in a fragment. If loose, a heading that merely contains
// name is the last resort.
func findSection(text string, blocks []block, name string, loose bool) []block {
	name = headingText(name)
	slug := lettersAndDigits(name)
	for _, matches := range []func(heading string) bool{
		func(heading string) bool { return strings.EqualFold(heading, name) },
		func(heading string) bool { return slug != "" && lettersAndDigits(heading) == slug },
		func(heading string) bool { return loose && containsWords(heading, name) },
	} {
		for i, b := range blocks {
			if b.level > 0 && matches(headingText(lineAt(text, b.start))) {
				return section(blocks[i:])
			}
		}
	}
	return nil
}

// section returns the heading blocks[0] and the blocks under it.
func section(blocks []block) []block {
	n := slices.IndexFunc(blocks[1:], func(b block) bool { return b.level > 0 && b.level <= blocks[0].level })
	if n < 0 {
		return blocks
	}
	return blocks[:n+1]
}

func isPunctuation(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func lettersAndDigits(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), isPunctuation), "")
}

// containsWords reports whether heading has all of name's words, in a row.
func containsWords(heading, name string) bool {
	words := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), isPunctuation), " ") + " "
	}
	return lettersAndDigits(name) != "" && strings.Contains(words(heading), words(name))
}
