package policy

import (
	"slices"
	"strings"
)

// sampleMarks are in the tokens that documentation shows, in lower case. The last
// ones begin the samples of jwt.io (two), Stripe, GitHub and Azurite.
var sampleMarks = []string{
	"xxxxx", "00000000", "example", "placeholder", "redacted",
	"sflkxwrjsmekkf2q", "kmufsidtnfmyg3nm", "4ec39hqlyjwdarjt", "16c7e42f292c6912", "eby8vdm02xnocqfl",
}

// sampleWords make up the passwords that documentation shows. A word comes before
// any that it begins with.
var sampleWords = []string{
	"password123", "password1", "password2", "password", "passw0rd", "passwd", "pass", "pwd", "pw", "secret", "token", "key", "api", "access", "personal",
	"my", "your", "the", "some", "new", "strong", "here", "db", "database", "user", "admin", "root", "postgres",
	"example", "sample", "test", "foo", "bar", "changeme", "changeit", "redacted", "masked", "hidden",
	"self", "var", "required", "config", "settings", "env", "none", "null", "nil", "true", "false", "yes", "no", "undefined",
	"random", "123456", "1234", "123", "p@ssw0rd", "@",
	"tiger", "d1fficult", "p%40ssw0rd", "open sesame", // of Oracle and SQLAlchemy, MongoDB, and RFC 7617
	"x-oauth-basic", "x", "*", "•", "…", ".", "_", "-", "[", "]",
}

// isSampleToken reports whether a token's body is a placeholder: it is marked as
// one, or it is made of words, as in sk-proj-put-a-key-of-some-kind-here.
func isSampleToken(body string) bool {
	folded := strings.ToLower(body)
	if strings.HasPrefix(folded, "your") || slices.ContainsFunc(sampleMarks, func(mark string) bool { return strings.Contains(folded, mark) }) {
		return true
	}
	const longestWord = 15
	for part := range strings.FieldsFuncSeq(body, func(r rune) bool { return r < 128 && (dash | dot | slash).has(byte(r)) }) {
		isWord := len(part) <= 5 || lower.spells(part[1:]) || upper.spells(part) || digit.spells(part)
		if !isWord || len(part) > longestWord {
			return false
		}
	}
	return true
}

// isSamplePassword reports whether a password is empty, a template, or made only of sampleWords.
func isSamplePassword(password string) bool {
	if isTemplate(password) {
		return true
	}
	rest := strings.ToLower(password)
	for rest != "" {
		i := slices.IndexFunc(sampleWords, func(word string) bool { return strings.HasPrefix(rest, word) })
		if i < 0 {
			// A variable's name, such as REDIS_PASSWORD.
			return (upper | dash).spells(strings.Trim(password, "[]")) && strings.Contains(password, "PASS")
		}
		rest = rest[len(sampleWords[i]):]
	}
	return true
}

// isTemplate reports whether value is to be filled in: <name>, {name}, ${NAME}, $NAME, %NAME% or %s.
func isTemplate(value string) bool {
	if value == "" {
		return false
	}
	switch rest := value[1:]; value[0] {
	case '<', '{':
		return (letters | dash | dot).spells(strings.Trim(value, "<>{}"))
	case '$', '#':
		return strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "(") || (upper | dash).spells(rest) || (lower | dash).spells(rest)
	case '%':
		return rest == "s" || rest == "v" || strings.HasPrefix(rest, "(") || strings.HasSuffix(rest, "%")
	}
	return false
}
