package match

import (
	"hash/fnv"
	"io"
	"unicode"
)

// rulesVersion must be raised with any change to the code that changes what
// [Words], [Stem] or [Question.GroupKey] return.
const rulesVersion = "1"

// Version identifies the rules and word lists of this build. An index of terms or
// group keys is valid only for the version that made it.
func Version() uint64 {
	h := fnv.New64a()
	for _, part := range []string{
		rulesVersion, unicode.Version,
		names, platforms, verbs, nouns, irregularNouns, contractions, relations, links, phrasals, interrogatives,
	} {
		io.WriteString(h, part)
	}
	return h.Sum64()
}
