package policy

import (
	"slices"
	"strings"
	"unicode"

	"github.com/segmentio/asm/ascii"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A wordList is the setting block_words, case-folded. An entry matches anywhere in
// a text, also within a longer word.
type wordList struct {
	words []string
	// phrases are the entries of several words. They match whichever separator
	// stands between the words, since a URL has + or - there.
	phrases []string
}

func newWordList(entries []string) (list wordList) {
	for _, entry := range entries {
		switch words := strings.Fields(fold(entry)); len(words) {
		case 0:
		case 1:
			list.words = append(list.words, words[0])
		default:
			list.phrases = append(list.phrases, joinWords(fold(entry)))
		}
	}
	return list
}

func (l wordList) foundIn(text string) bool {
	if len(l.words)+len(l.phrases) == 0 {
		return false
	}
	text = fold(text)
	return slices.ContainsFunc(l.words, func(word string) bool { return strings.Contains(text, word) }) ||
		slices.ContainsFunc(l.phrases, func(phrase string) bool {
			first, _, _ := strings.Cut(phrase, " ")
			return strings.Contains(text, first) && strings.Contains(joinWords(text), phrase)
		})
}

// fold removes differences that a reader does not see as other text: case,
// Unicode composition and width, and invisible characters.
func fold(text string) string {
	if ascii.ValidPrintString(text) {
		return strings.ToLower(text)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible)))
}

// joinWords puts one space in place of each run of separators.
func joinWords(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == '+' || r == '-' || r == '_'
	}), " ")
}
