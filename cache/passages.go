package cache

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// The index refers to passages by number, so a change to how a page is divided
// needs a new layoutVersion there. Sizes are in bytes.
const (
	minPassage  = 200  // a shorter one goes on past a heading
	fullPassage = 800  // from here on, a passage ends at a blank line outside code
	maxPassage  = 1600 // and from here on, anywhere
	maxLine     = 400  // a longer line may be divided
	maxHeading  = 200
)

// A passage is a part of a page that recall gives whole.
type passage struct {
	heading string // of the section that it begins in
	text    string
	// opening and closing are the fences of the code blocks that are open at the
	// passage's start and end.
	opening, closing string
}

// markdown returns the passage with any code block that it cuts through fenced.
func (p passage) markdown() string {
	text := strings.Trim(p.text, "\r\n")
	if p.opening != "" {
		text = p.opening + "\n" + text
	}
	if p.closing != "" {
		text += "\n" + p.closing[:len(p.closing)-len(strings.TrimLeft(p.closing, " >`~"))]
	}
	return text
}

// passages yields the page's text in order, each byte once, numbered from 0.
func (p Page) passages() iter.Seq2[uint32, passage] {
	return func(yield func(uint32, passage) bool) {
		var n uint32
		var current passage
		var heading, fence string
		start := 0
		for end := 0; end < len(p.Markdown); {
			line := firstLine(p.Markdown[end:])
			isMarkup := !p.Plain && (end == 0 || p.Markdown[end-1] == '\n')
			title, isHeading := headingOf(line)
			isHeading = isHeading && isMarkup && fence == ""
			if size := end - start; size >= maxPassage || size >= minPassage && isHeading || size >= fullPassage && fence == "" && line == "\n" {
				current.text, current.closing = p.Markdown[start:end], fence
				if !yield(n, current) {
					return
				}
				n, start, current = n+1, end, passage{heading: heading, opening: fence}
			}
			if isHeading {
				heading = title
			}
			if isHeading && end-start <= 1 {
				current.heading = title
			}
			if isMarkup {
				fence = fenceAfter(fence, line)
			}
			end += len(line)
		}
		current.text, current.closing = p.Markdown[start:], fence
		yield(n, current)
	}
}

// firstLine returns the first line of text with its line break, or the first words of a long one.
func firstLine(text string) string {
	head := prefix(text, maxLine)
	if i := strings.IndexByte(head, '\n'); i >= 0 {
		return head[:i+1]
	}
	if i := strings.LastIndexByte(head, ' '); i > 0 && len(head) < len(text) {
		return head[:i+1]
	}
	return head
}

// prefix returns at most size bytes of text, without cutting a character.
func prefix(text string, size int) string {
	end := min(size, len(text))
	for end < len(text) && end > size-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

func headingOf(line string) (title string, ok bool) {
	rest := strings.TrimLeft(line, "#")
	if level := len(line) - len(rest); level < 1 || level > 6 || !strings.HasPrefix(rest, " ") {
		return "", false
	}
	return prefix(strings.TrimSpace(rest), maxHeading), true
}

// fenceAfter returns the line that opened the code block that is open after line,
// given that of the one open before it.
func fenceAfter(open, line string) string {
	marks, rest := fenceMarks(line)
	if marks == "" {
		return open
	}
	if open == "" && !strings.Contains(rest, "`") {
		return strings.TrimRight(line, "\r\n")
	}
	if opened, _ := fenceMarks(open); strings.HasPrefix(marks, opened) && strings.TrimSpace(rest) == "" {
		return ""
	}
	return open
}

// fenceMarks splits off the three or more backticks or tildes that begin a line.
func fenceMarks(line string) (marks, rest string) {
	line = strings.TrimLeft(line, " >")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", line
	}
	rest = strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(rest)], rest
}
