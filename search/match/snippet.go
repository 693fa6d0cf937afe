package match

import (
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"
)

// Snippet returns at most limit characters of text, from around the best match
// for query, or from the start if there is none. Lines keep their breaks and
// indentation, and an ellipsis marks each end that was cut.
func Snippet(text, query string, limit int) string {
	if Length(text) <= limit {
		return text
	}
	const marks = len("- ") + len(" -") // in characters
	room := max(limit-marks, 1)
	var passages []Passage
	for line := range strings.Lines(text) {
		for line != "" {
			n := Cut(line, max(room/2, 1))
			passages = append(passages, Passage{Text: line[:n]})
			line = line[n:]
		}
	}
	scores := Rank(passages, query)
	best := 0
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}

	// Grow passages[from:to] towards the better neighbour while there is room.
	size := func(i int) int { return Length(passages[i].Text) }
	from, to := best, best
	for {
		before, after := from > 0 && size(from-1) <= room, to < len(passages) && size(to) <= room
		if !before && !after {
			break
		}
		if before && (!after || scores[from-1] > scores[to]) {
			from--
			room -= size(from)
		} else {
			room -= size(to)
			to++
		}
	}

	var b strings.Builder
	for _, p := range passages[from:to] {
		b.WriteString(p.Text)
	}
	snippet := strings.TrimLeft(strings.TrimRight(b.String(), " \t\n"), "\n")
	if limit <= marks {
		return snippet
	}
	switch {
	case from > 0 && strings.HasSuffix(passages[from-1].Text, "\n") && strings.Contains(snippet, "\n"):
		snippet = "…\n" + snippet // on a line of its own, so that the first line's indentation stays true
	case from > 0:
		snippet = "… " + strings.TrimLeft(snippet, " \t")
	}
	if to < len(passages) {
		snippet += " …"
	}
	return snippet
}

// Cut returns the length in bytes of a prefix of text that has at most limit
// characters. The prefix ends after a line if that keeps a third of the limit,
// else after a sentence, else after a word. limit must be positive.
func Cut(text string, limit int) int {
	end := 0
	for left := limit; left > 0 && end < len(text); {
		next := min(end+left, len(text)) // a character has at least one byte
		for next < len(text) && !utf8.RuneStart(text[next]) {
			next++
		}
		left -= max(Length(text[end:next]), 1)
		end = next
	}
	if end == len(text) {
		return end
	}
	least := end / 3
	if i := strings.LastIndexByte(text[least:end], '\n'); i >= 0 {
		return least + i + 1
	}
	word := end
	for i := end; i > least+1; i-- {
		switch {
		case text[i-1] == ' ' && strings.IndexByte(".?!", text[i-2]) >= 0, strings.HasSuffix(text[:i], "。"):
			return i
		case text[i-1] == ' ' && word == end && text[end-1] != ' ':
			word = i
		}
	}
	return word
}

// Length returns the number of characters in text. It is [utf8.RuneCountInString],
// made many times faster for the long runs of ASCII that most pages have.
func Length(text string) (n int) {
	const chunk = 256
	for text != "" {
		end := min(chunk, len(text))
		if ascii.ValidString(text[:end]) {
			n += end
		} else {
			for _, c := range []byte(text[:end]) {
				if utf8.RuneStart(c) {
					n++
				}
			}
		}
		text = text[end:]
	}
	return n
}
