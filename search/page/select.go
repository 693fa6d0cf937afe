package page

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"seekd/search"
	"seekd/search/match"
)

const (
	charsPerToken = 4
	// QuestionTokens is the default of [Query.MaxTokens] with a question.
	QuestionTokens = 2000
	// positions is more than any page's length. An offset is checksum*positions plus a
	// position in bytes, where checksum is that of the text. So a changed page is noticed
	// without the daemon remembering who read what.
	positions = 100_000_000
)

// A Query asks for part of a document. The zero Query asks for all of it.
type Query struct {
	// Question asks for the passages that best answer it.
	Question string
	// Section narrows the document to the section with this heading.
	Section string
	// Fragment acts as Section if that is empty and Fragment names a heading.
	Fragment string
	// Offset is an earlier [Selection.NextOffset].
	Offset int
	// MaxTokens bounds the text. Zero is no bound, or [QuestionTokens].
	MaxTokens int
}

// A Selection is the part of a document that a [Query] asked for.
type Selection struct {
	Markdown    string
	TotalTokens int // of the whole document
	// NextOffset is set when MaxTokens cut the document or section short.
	NextOffset int
	// Outline is set when Markdown is not the whole document.
	Outline  []Heading
	Warnings []string
}

// Select returns the part of d that q asks for, verbatim but for the fences
// that reopen and close a code block that had to be cut. A question or section
// that matches nothing gives no text, a warning and the outline. The error is
// [search.InvalidRequest].
func Select(d Document, q Query) (Selection, error) {
	text := d.Markdown
	if q.Offset < 0 || q.MaxTokens < 0 {
		return Selection{}, search.Errorf(search.InvalidRequest, "offset and maxTokens must not be negative")
	}
	s := Selection{TotalTokens: (match.Length(text) + charsPerToken - 1) / charsPerToken}
	q.Question, q.Section = strings.TrimSpace(q.Question), strings.TrimSpace(q.Section)
	if q.Question != "" {
		q.MaxTokens = cmp.Or(q.MaxTokens, QuestionTokens)
	}
	if q.Question+q.Section+q.Fragment == "" && q.Offset == 0 && cmp.Or(q.MaxTokens, s.TotalTokens) >= s.TotalTokens {
		s.Markdown = text
		return s, nil
	}
	budget := min(cmp.Or(q.MaxTokens, positions), positions) * charsPerToken

	all := d.blocks()
	scope := s.narrow(d, all, q)
	start, changed := position(text, q.Offset)
	if changed {
		s.warn("the page has changed since this offset was given, so text may be missing or repeated; read it again from the start")
	} else if q.Offset > 0 && len(scope) > 0 && start >= scope[len(scope)-1].end {
		return Selection{}, search.Errorf(search.InvalidRequest, "offset is past the end; give an earlier reply's nextOffset, with the same section")
	}
	for len(scope) > 0 && scope[0].end <= start {
		scope = scope[1:]
	}

	switch {
	case len(scope) == 0:
	case q.Question != "":
		s.Markdown = answer(text, scope, q.Question, budget)
		if s.Markdown == "" {
			s.warn("no passage matches the question; ask in other words, or for a section of the outline")
		}
	default:
		e := nextPage(text, scope, max(start, scope[0].start), budget)
		before, after := e.fences(text)
		s.Markdown = before + text[e.start:e.end] + after
		if e.end < scope[len(scope)-1].end {
			s.NextOffset = checksum(text)*positions + e.end
		}
	}

	if strings.TrimSpace(s.Markdown) != strings.TrimSpace(text) {
		var omitted int
		s.Outline, omitted = outline(text, all)
		if omitted > 0 {
			s.warn("the outline leaves out %d of the deepest and last headings", omitted)
		}
	}
	return s, nil
}

func (s *Selection) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// narrow returns the blocks of the section that q names, or all if it names none.
func (s *Selection) narrow(d Document, all []block, q Query) []block {
	switch {
	case q.Section != "":
		found := findSection(d.Markdown, all, q.Section, true)
		if found == nil {
			s.warn("no section has the heading %s; see the outline", search.Quote(q.Section))
		}
		return found
	case q.Fragment != "":
		if found := findSection(d.Markdown, all, cmp.Or(d.Anchors[q.Fragment], q.Fragment), false); found != nil {
			return found
		}
	}
	return all
}

// checksum returns a number from 1 to 9,999. With a position it makes 12 digits,
// which every client's JSON keeps exactly.
func checksum(text string) int {
	h := crc32.NewIEEE()
	io.WriteString(h, text)
	return int(h.Sum32()%9999) + 1
}

// position returns the place in text that offset stands for, and whether offset
// was made for another text.
func position(text string, offset int) (at int, changed bool) {
	at = min(offset%positions, len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at, offset >= positions && offset/positions != checksum(text)
}

// nextPage returns as much as fits budget, from start in blocks[0]. It cuts a
// block only if the block is too long for any page.
func nextPage(text string, blocks []block, start, budget int) excerpt {
	e := excerpt{start: start, end: start, first: blocks[0]}
	before, _ := e.fences(text)
	room := budget - match.Length(before)
	for i, b := range blocks {
		size := match.Length(text[e.end:b.end])
		if size <= room {
			e.end, e.last, room = b.end, b, room-size
			continue
		}
		onlyHeadings := !slices.ContainsFunc(blocks[:i], func(b block) bool { return b.level == 0 })
		opening := 0
		if b.isCode() {
			opening = b.body - b.start
			room -= len(closingFence(text[b.start:b.body])) + 1
		}
		if i == 0 || size > budget && room > opening && (onlyHeadings || room > budget/2) {
			e.end, e.last = cutBlock(text, b, e.end, room), b
			break
		}
		for !onlyHeadings && blocks[i-1].level > 0 { // a heading belongs with the text after it
			i--
		}
		e.end, e.last = blocks[i-1].end, blocks[i-1]
		break
	}
	return e
}

// cutBlock returns the end of at most limit characters of b, from start. It
// takes at least one character, and never part of a fence.
func cutBlock(text string, b block, start, limit int) int {
	if !b.isCode() || start > b.tail {
		return start + match.Cut(text[start:b.end], max(limit, 1))
	}
	from := max(start, b.body)
	limit = max(limit-(from-start), 1)
	end := from + match.Cut(text[from:b.tail], limit)
	if line := strings.LastIndexByte(text[from:end], '\n'); line >= 0 && end < b.tail {
		return from + line + 1
	}
	if end == b.tail { // the block's own fence takes the place of an added one
		return end + len(lineAt(text, end))
	}
	return end
}
