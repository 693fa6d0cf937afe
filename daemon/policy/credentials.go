package policy

import (
	"slices"
	"strings"
)

// minRandomLength tells a key or a signature from a word, as in token=ERC20.
const minRandomLength = 20

// scan adds the credentials that text holds by their shape.
func (f *findings) scan(text string) {
	if strings.Contains(text, "=") {
		text = f.cutSignatures(text)
	}
	if strings.Contains(text, "=") || strings.Contains(text, ":") {
		f.note(findAssignment(text))
	}
	f.note(findToken(text, false))
	if hasPrivateKey(text) {
		f.note("a private key")
	}
	if _, login, found := strings.Cut(text, " -u "); found && strings.Contains(text, "curl ") && isLogin(before(strings.TrimLeft(login, `"'`), `"' `)) {
		f.note("a password")
	}
	if hasURLPassword(text) {
		f.note("a password in a URL or connection string")
	}
}

func (f *findings) note(credential string) {
	if f.credential == "" {
		f.credential = credential
	}
}

// cutSignatures examines the values of signature parameters, and returns text without them.
func (f *findings) cutSignatures(text string) string {
	var kept strings.Builder
	from := 0
	for i := 0; i < len(text); i++ {
		if text[i] != '?' && text[i] != '&' && text[i] != '#' {
			continue
		}
		name := base64URL.prefix(text[i+1:])
		value, assigned := strings.CutPrefix(text[i+1+len(name):], "=")
		if !assigned || !isSignatureParameter(strings.ToLower(name)) {
			continue
		}
		start := len(text) - len(value)
		value = before(value, "&#\"'<> \t\n")
		f.signed = f.signed || value != ""
		f.signature = f.signature || isRandom(value)
		f.note(findToken(value, true))
		kept.WriteString(text[from:start])
		from = start + len(value)
		i = from - 1
	}
	if from == 0 {
		return text
	}
	return kept.String() + text[from:]
}

func isSignatureParameter(name string) bool {
	switch name {
	case "sig", "signature", "token", "jwt", "awsaccesskeyid",
		"access_token", "id_token", "auth_token", "private_token", "api_key", "apikey":
		return true
	}
	return strings.HasPrefix(name, "x-amz-") || strings.HasPrefix(name, "x-goog-")
}

// hasPrivateKey looks for a PEM label with key material before or after it. The
// label alone is in many an error message.
func hasPrivateKey(text string) bool {
	const minLine = 32
	return strings.Contains(text, "PRIVATE KEY") && strings.Contains(text, "-----") &&
		slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r > 127 || !base64Std.has(byte(r)) }),
			func(line string) bool { return len(line) >= minLine && !isSampleToken(line) })
}

// hasURLPassword looks for scheme://user:password@, and for user:password@tcp( as
// Go's MySQL driver has it.
func hasURLPassword(text string) bool {
	if !strings.Contains(text, "@") {
		return false
	}
	for word := range strings.FieldsSeq(text) {
		if login, _, found := strings.Cut(word, "@tcp("); found && isLogin(login) {
			return true
		}
		for _, rest := range strings.Split(word, "://")[1:] {
			// People leave @ and / in a password unescaped, so the login ends at the
			// last @ before the host.
			first := strings.IndexByte(rest, '@')
			if first < 0 || strings.HasPrefix(rest[first:], "@sha256:") {
				continue
			}
			end := first + strings.LastIndexByte(before(rest[first:], "/?#,\"'"), '@')
			if !strings.ContainsAny(before(rest, ":"), "/?#[") && isLogin(rest[:end]) {
				return true
			}
		}
	}
	return false
}

// isLogin reports whether text is user:password, and not host:port/path.
func isLogin(text string) bool {
	user, password, _ := strings.Cut(text, ":")
	if port := before(password, "/?#"); port != password && (digit.spells(port) && port != "" || strings.HasSuffix(password, "/")) {
		return false
	}
	return password != user && !isSamplePassword(password) // guest:guest is a documented default
}

// findAssignment describes the first credential that text assigns to a name, as
// connection strings, lists of variables and JSON do, or returns "".
func findAssignment(text string) string {
	var passwordWithoutDigit bool
	for i := range len(text) {
		if text[i] != '=' && text[i] != ':' {
			continue
		}
		beforeSign := strings.TrimRight(text[:i], " \"'")
		name := strings.ToLower(base64URL.suffix(beforeSign))
		value := func() string { return before(strings.TrimLeft(head(text[i+1:]), " \"'"), ";&,\"' \t\n") }
		switch {
		case hasSuffix(name, "accountkey", "sharedaccesskey", "secret_access_key", "secretaccesskey", "client_secret"):
			if isRandom(value()) {
				return "a cloud account's secret key"
			}
		case text[i] == ':' && len(beforeSign) == i: // prose, as in "wrong password: ORA-01017"
		case hasSuffix(name, "password", "passwd", "pwd") && isLiteral(value()):
			if digit.longestRun(value()) > 0 {
				return "a password"
			}
			passwordWithoutDigit = true
		}
	}
	// Outside a connection string, such a value is more likely a name in code.
	if passwordWithoutDigit && isConnectionString(text) {
		return "a password"
	}
	return ""
}

// isRandom reports whether value is long, and no placeholder.
func isRandom(value string) bool {
	return len(value) >= minRandomLength && !isSampleToken(value) && !isTemplate(value)
}

// isLiteral reports whether an assigned value is a password, and not a stand-in
// for one, an expression or a path.
func isLiteral(value string) bool {
	isCall := strings.ContainsAny(value, "([") && (letters | dash | dot).spells(before(value, "(["))
	value = strings.TrimRight(value, ")")
	return len(value) >= 4 && value[0] != '/' && value[0] != '=' && !isCall && !isSamplePassword(value)
}

func isConnectionString(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"://", "host=", "server=", "source=", "database=", "dbname=", "user=", "user id=", "uid="},
		func(key string) bool { return strings.Contains(text, key) })
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// head returns as much of a value as it takes to judge it, so that a text full of
// near misses takes linear time.
func head(value string) string { return value[:min(len(value), 256)] }

// before returns s up to the first of the given characters.
func before(s, chars string) string {
	if end := strings.IndexAny(s, chars); end >= 0 {
		return s[:end]
	}
	return s
}
