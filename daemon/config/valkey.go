package config

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"seekd/search"
)

// Valkey is the tier that a team's daemons share.
type Valkey struct {
	URL      string // empty if it is off; it may hold a password
	Password search.Secret
	Timeout  time.Duration
}

func valkeyTable() []*Setting {
	return []*Setting{{
		Key: "valkey.url", Help: "A Valkey or Redis server through which to share answers, such as valkeys://cache.example:6379.",
		bind: field(valkeyURL, func(s *Settings) *string { return &s.Valkey.URL }),
	}, {
		Key: "valkey.password", Secret: true, Help: "Its password, if that is not in the URL.",
		bind: field(secret, func(s *Settings) *search.Secret { return &s.Valkey.Password }),
	}, {
		Key: "valkey.timeout", Default: "80ms", Help: "How long one search waits for it in all, before going on alone.",
		bind: field(positiveDuration, func(s *Settings) *time.Duration { return &s.Valkey.Timeout }),
	}}
}

func valkeyURL(s string) (string, error) {
	u, err := url.Parse(s)
	switch {
	case err == nil && u.Scheme == "unix" && u.Path != "":
		return s, nil
	case err != nil || u.Hostname() == "" || !slices.Contains([]string{"valkey", "valkeys", "redis", "rediss"}, u.Scheme):
		return "", errors.New("must be a URL such as valkey://cache.example:6379, or valkeys:// for TLS; a password with # or / in it goes in with seekd auth set valkey")
	case strings.Trim(u.Path, "/0123456789") != "" || u.Fragment != "":
		return "", errors.New("must have only a database number after the host; a password goes in with seekd auth set valkey")
	}
	return s, nil
}
