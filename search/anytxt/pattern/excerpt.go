package pattern

import "strings"

// How much of a text an excerpt shows, in bytes.
const (
	excerptBefore = 80
	excerptAfter  = 320
)

// Excerpt returns the passage around m.Offset of the text that gave m. An
// ellipsis stands where the text goes on.
func (m Match) Excerpt(text string) string {
	before := text[:m.Offset]
	before = before[runeStart(before, max(m.Offset-excerptBefore, 0)):]
	if len(before) < m.Offset {
		before = "…" + before[strings.IndexByte(before, ' ')+1:]
	}
	after := text[m.Offset:runeStart(text, m.Offset+excerptAfter)]
	if m.Offset+len(after) < len(text) {
		if space := strings.LastIndexByte(after, ' '); space > excerptAfter/2 {
			after = after[:space]
		}
		after += "…"
	}
	return before + after
}
