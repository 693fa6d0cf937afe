package policy

import (
	"encoding/base64"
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
	f.note(findToken(text, false))
	if strings.Contains(text, "=") || strings.Contains(text, ":") {
		f.note(findAssignment(text))
	}
	if hasPrivateKey(text) {
		f.note("a private key")
	}
	if hasCommandPassword(text) || hasBasicLogin(text) {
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

// hasCommandPassword looks for curl -u user:password and mysql -pPASSWORD.
func hasCommandPassword(text string) bool {
	if isLogin(before(strings.TrimLeft(after(after(text, "curl"), " -u "), `"'`), `"' `)) {
		return true
	}
	password := strings.Trim(before(after(after(text, "mysql"), " -p"), " "), `"'`)
	// Docker's -p3306:3306 has no letter, and an option such as -path no digit.
	return isLiteral(password) && digit.count(password) > 0 && letters.count(password) > 0
}

// hasBasicLogin looks for HTTP's basic authentication, which is a login in base64.
func hasBasicLogin(text string) bool {
	const minLength = 12
	encoded := base64Std.prefix(after(text, "Authorization: Basic "))
	if len(encoded) < minLength || isSampleToken(encoded) {
		return false
	}
	login, _ := base64.RawStdEncoding.DecodeString(encoded) // as much as is valid
	_, password, _ := strings.Cut(string(login), ":")
	return password == "" || !isSamplePassword(password) // an API key may stand as the user, with no password
}

// hasURLPassword looks for scheme://user:password@ and scheme://token@, and for the
// logins of Go's MySQL driver and Oracle's JDBC driver.
func hasURLPassword(text string) bool {
	if !strings.Contains(text, "@") {
		return false
	}
	for word := range strings.FieldsSeq(text) {
		if login, _, found := strings.Cut(word, "@tcp("); found && isLogin(login) {
			return true
		}
		if login, _, found := strings.Cut(after(word, "oracle:thin:"), "@"); found && isLogin(strings.Replace(login, "/", ":", 1)) {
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
			login := rest[:end]
			if !strings.ContainsAny(before(login, ":"), "/?#[") && isLogin(login) || alnum.spells(login) && isKey(login) {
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

// keyNames end the names to which keys are assigned, in lower case.
var keyNames = []string{
	"accountkey", "sharedaccesskey", "secret_access_key", "secretaccesskey", "client_secret", "secret_key",
	"api_key", "api-key", "apikey", "authtoken",
}

// findAssignment describes the first credential that text assigns to a name, as
// connection strings, lists of variables, YAML and JSON do, or returns "".
func findAssignment(text string) string {
	var passwordWithoutDigit bool
	for i := range len(text) {
		if text[i] != '=' && text[i] != ':' {
			continue
		}
		beforeSign := strings.TrimRight(text[:i], " \"'")
		written := base64URL.suffix(beforeSign)
		name, isVariable := strings.ToLower(written), strings.Contains(written, "_") && upper.suffix(written) != ""
		value := func() string { return before(strings.TrimLeft(head(text[i+1:]), " \"'"), ";&,\"' \t\n") }
		switch {
		case hasSuffix(name, keyNames...) || isVariable && hasSuffix(name, "_token", "_secret"):
			if isKey(value()) {
				return "a secret key"
			}
		case text[i] == ':' && len(beforeSign) == i && !isVariable: // prose, as in "wrong password: ORA-01017"
		case hasSuffix(name, "password", "passwd", "pwd") && isLiteral(value()):
			if digit.count(value()) > 0 {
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

// isKey reports whether an assigned value is a key, and not a name in code such
// as config.s3.secretAccessKey.
func isKey(value string) bool {
	return isRandom(value) && !isCall(value) && (digit.count(value) >= 4 || base64Std.longestRun(value) >= 32)
}

// isCall reports whether value begins as getPassword( or sha256( or env[ does.
func isCall(value string) bool {
	name := before(value, "([")
	return name != value && len(name) >= 3 && ((letters | dash | dot).spells(name) || (lower | digit | dash | dot).spells(name))
}

// isLiteral reports whether an assigned value is a password, and not a stand-in
// for one, an expression or a path.
func isLiteral(value string) bool {
	literal := strings.TrimRight(value, ")")
	return len(literal) >= 4 && !strings.ContainsAny(literal[:1], "/=([") && !isCall(value) && !isSamplePassword(literal)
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

// after returns what follows the first mark in s, or "".
func after(s, mark string) string {
	_, rest, _ := strings.Cut(s, mark)
	return rest
}

// before returns s up to the first of the given characters.
func before(s, chars string) string {
	if end := strings.IndexAny(s, chars); end >= 0 {
		return s[:end]
	}
	return s
}
