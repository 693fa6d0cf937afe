package policy

// An alphabet is a set of ASCII characters.
type alphabet uint8

const (
	lower alphabet = 1 << iota
	upper
	digit
	dash // - and _
	dot  // . and ~
	plus
	slash

	letters   = lower | upper
	alnum     = letters | digit
	base64URL = alnum | dash
	base64Std = alnum | plus | slash
)

// alphabetOf has the alphabet of each byte. It is a variable so that the
// compiler lays it out; nothing writes to it.
var alphabetOf = [256]alphabet{
	'+': plus, '-': dash, '.': dot, '/': slash, '_': dash, '~': dot,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

func (a alphabet) has(c byte) bool { return a&alphabetOf[c] != 0 }

// prefix returns the longest start of s that is written in a.
func (a alphabet) prefix(s string) string {
	end := 0
	for end < len(s) && a.has(s[end]) {
		end++
	}
	return s[:end]
}

// suffix returns the longest end of s that is written in a.
func (a alphabet) suffix(s string) string {
	start := len(s)
	for start > 0 && a.has(s[start-1]) {
		start--
	}
	return s[start:]
}

// spells reports whether all of s is written in a.
func (a alphabet) spells(s string) bool { return len(a.prefix(s)) == len(s) }

// count returns how many characters of s are in a.
func (a alphabet) count(s string) (n int) {
	for i := range len(s) {
		if a.has(s[i]) {
			n++
		}
	}
	return n
}

// longestRun returns the length of the longest part of s that is written in a.
func (a alphabet) longestRun(s string) (longest int) {
	run := 0
	for i := range len(s) {
		run++
		if !a.has(s[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
