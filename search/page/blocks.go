package page

import "strings"

// Bounds on the structure that is recognised. They keep a page of a million tiny
// blocks, or of one endless line, from taking much memory or time.
const (
	maxBlocks     = 200_000 // the rest of a page is one block
	maxMarkupLine = 2000    // bytes in a fence, a heading or a table's header
)

// A Document is a page's text, with what is needed to select from it.
type Document struct {
	Markdown string
	// Anchors maps a URL's fragment to the heading that it names.
	Anchors map[string]string
	// Plain says that the text is not Markdown but source code, JSON or the like,
	// in which "# x" is no heading.
	Plain bool
}

// A block is a heading, a fenced code block, or a run of lines such as a
// paragraph, list or table. It includes the blank lines after it, so a
// document's blocks cover all of its text.
type block struct {
	start, end int
	level      int // of a heading, or 0
	// body and tail are set for fenced code: where its lines begin, and where its
	// closing fence does.
	body, tail int
}

func (b block) isCode() bool { return b.body > 0 }

// blocks splits the text. A full Markdown parser would take longer than all the
// rest of a cached read, and only headings and fences matter here.
func (d Document) blocks() []block {
	text := d.Markdown
	blocks := make([]block, 0, len(text)/200+1)
	lines := 0 // in the last block, or 0 if it takes no more
	for at := 0; at < len(text); {
		line := lineAt(text, at)
		b := block{start: at, end: at + len(line)}
		last := len(blocks) - 1
		markup := !d.Plain && len(line) <= maxMarkupLine
		switch {
		case len(blocks) == maxBlocks:
			return append(blocks, block{start: at, end: len(text)})
		case last >= 0 && strings.TrimSpace(line) == "":
			blocks[last].end, lines = b.end, 0
		case markup && OpeningFence(line) != "":
			b.body = b.end
			b.tail, b.end = findClosingFence(text, b.body, line)
			blocks, lines = append(blocks, b), 0
		case markup && headingLevel(line) > 0:
			b.level = headingLevel(line)
			blocks, lines = append(blocks, b), 0
		case markup && lines == 1 && underlineLevel(line) > 0 && at-blocks[last].start <= maxMarkupLine:
			blocks[last].end, blocks[last].level, lines = b.end, underlineLevel(line), 0
		case lines > 0:
			blocks[last].end, lines = b.end, lines+1
		default:
			blocks, lines = append(blocks, b), min(1, len(strings.TrimSpace(line)))
		}
		at = b.end
	}
	return blocks
}

// lineAt returns the line that begins at text[at], with its line break.
func lineAt(text string, at int) string {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return text[at : at+i+1]
	}
	return text[at:]
}

// headingLevel returns the level of a line such as "## Install", or 0.
func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if level := len(line) - len(rest); level <= 6 && rest != "" && (rest[0] == ' ' || rest[0] == '\t') && strings.TrimSpace(rest) != "" {
		return level
	}
	return 0
}

// underlineLevel returns the level that line gives to the line above it, or 0.
func underlineLevel(line string) int {
	for i, mark := range []string{"==", "--"} {
		if strings.HasPrefix(line, mark) && strings.Trim(line, mark+" \n") == "" {
			return i + 1
		}
	}
	return 0
}

// margin returns the length of the indentation, quote marks and list markers
// that begin line.
func margin(line string) int {
	n := 0
	for n < len(line) {
		marker := n
		for marker < len(line) && '0' <= line[marker] && line[marker] <= '9' {
			marker++
		}
		markers := "-*+"
		if marker > n {
			markers = ".)"
		}
		switch {
		case line[n] == ' ' || line[n] == '\t' || line[n] == '>':
			n++
		case marker+1 < len(line) && line[marker+1] == ' ' && strings.IndexByte(markers, line[marker]) >= 0:
			n = marker + 2
		default:
			return n
		}
	}
	return n
}

// OpeningFence returns the backticks or tildes with which line opens a code
// block, or "".
func OpeningFence(line string) string {
	line = line[margin(line):]
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return "" // a code span
	}
	return line[:len(line)-len(info)]
}

// continuation returns the margin that keeps a line in the list or quote that
// first is in.
func continuation(first string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, first[:margin(first)])
}

// closingFence returns the line that closes the code block that opening opens.
func closingFence(opening string) string {
	return continuation(opening) + OpeningFence(opening) + "\n"
}

// findClosingFence returns where the line that closes a code block begins and
// ends, looking from text[at]. Both are len(text) if there is none.
func findClosingFence(text string, at int, opening string) (start, end int) {
	fence, indent := OpeningFence(opening), margin(opening)
	quotes := strings.Count(opening[:indent], ">")
	for at < len(text) {
		line := lineAt(text, at)
		rest := strings.TrimLeft(line, " \t>")
		before := line[:len(line)-len(rest)]
		if strings.HasPrefix(rest, fence) && strings.TrimSpace(strings.TrimLeft(rest, fence[:1])) == "" &&
			len(before) <= indent+3 && strings.Count(before, ">") == quotes {
			return at, at + len(line)
		}
		at += len(line)
	}
	return at, at
}

// An excerpt is a range of a document's text that begins in the block first and
// ends in the block last.
type excerpt struct {
	start, end  int
	first, last block
}

// fences returns the lines that must go before and after an excerpt that begins
// or ends inside a code block.
func (e excerpt) fences(text string) (before, after string) {
	if e.first.isCode() && e.first.start < e.start && e.start <= e.first.tail {
		before = text[e.first.start:e.first.body]
		if text[e.start-1] != '\n' {
			before += continuation(before)
		}
	}
	if e.last.isCode() && e.end <= e.last.tail {
		after = closingFence(text[e.last.start:e.last.body])
		if text[e.end-1] != '\n' {
			after = "\n" + after
		}
	}
	return before, after
}
