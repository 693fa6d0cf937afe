package search

import (
	"html"
	"net/url"
	"strconv"
	"strings"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// minSecretLength keeps a placeholder key such as "x" or "test" from garbling
// every text that happens to contain it.
const minSecretLength = 6

// A Secret is a key, token or password. It prints and marshals as [Redacted];
// only [Secret.Reveal] gives its value.
type Secret string

// Reveal returns the value, for the one place that sends or saves it.
func (s Secret) Reveal() string { return string(s) }

func (s Secret) String() string { return Redacted }

// GoString covers the %#v verb.
func (s Secret) GoString() string { return Redacted }

// MarshalText covers JSON and slog.
func (s Secret) MarshalText() ([]byte, error) { return []byte(Redacted), nil }

// Secrets are values that must not appear in any text.
type Secrets []Secret

// Redact removes each secret from text, also where it is escaped for a URL,
// JSON or HTML.
func (ss Secrets) Redact(text string) string {
	for _, s := range ss {
		if len(s) >= minSecretLength {
			for _, spelling := range spellings(string(s)) {
				text = strings.ReplaceAll(text, spelling, Redacted)
			}
		}
	}
	return text
}

// spellings returns the forms in which a server may echo s.
func spellings(s string) []string {
	inQuery := url.QueryEscape(s)
	if inQuery == s {
		return []string{s} // as most keys are: nothing in it needs escaping anywhere
	}
	quoted := strconv.Quote(s)
	inJSON := quoted[1 : len(quoted)-1]
	return []string{s, inQuery, url.PathEscape(s), html.EscapeString(s), inJSON, strings.ReplaceAll(inJSON, "/", `\/`)}
}

// Scrub returns text as [Plain] text without the secrets. Cut text only after
// this, or half a secret may remain.
func (ss Secrets) Scrub(text string) string {
	return ss.Redact(Plain(text))
}
