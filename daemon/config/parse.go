package config

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/xhit/go-str2duration/v2"

	"seekd/search"
)

// The parsers of values. Each error completes "…, but it".

const minCacheSize = 64 << 10

func anyText(s string) (string, error) { return s, nil }

func boolean(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, errors.New("must be true or false")
}

func count(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < 0 {
		return 0, errors.New("must be a whole number, 0 or more")
	}
	return n, nil
}

func limit(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n != search.ClampLimit(n) {
		return 0, fmt.Errorf("must be a whole number from 1 to %d", search.MaxLimit)
	}
	return n, nil
}

func rate(s string) (float64, error) {
	n, err := strconv.ParseFloat(s, 64)
	if err != nil || n != 0 && !(0.001 <= n && n <= 1e6) {
		return 0, errors.New("must be a number of requests a second, such as 10 or 0.5, or 0 for no pacing")
	}
	return n, nil
}

// ParseDuration reads a length of time such as 90s, 1h30m or 30d.
func ParseDuration(s string) (time.Duration, error) {
	d, err := str2duration.ParseDuration(strings.ReplaceAll(s, " ", ""))
	if err != nil || d < 0 {
		return 0, errors.New("must be a length of time with its unit, such as 90s, 30m, 24h or 30d")
	}
	return d, nil
}

func positiveDuration(s string) (time.Duration, error) {
	d, err := ParseDuration(s)
	if err == nil && d == 0 {
		err = errors.New("must be more than 0")
	}
	return d, err
}

func size(s string) (int64, error) {
	n, err := humanize.ParseBytes(s)
	// The library drops commas, and would read 1,5 GB as 15 GB.
	if err != nil || strings.Contains(s, ",") || n < minCacheSize || n > math.MaxInt64/8 {
		return 0, errors.New("must be a size of 64KiB or more, such as 256MiB or 1.5GB")
	}
	return int64(n), nil
}

// expecting returns parse with an error that says what is expected.
func expecting[T any](parse func(string) (T, error), expected string) func(string) (T, error) {
	return func(s string) (T, error) {
		value, err := parse(s)
		if err != nil {
			err = errors.New("must be " + expected)
		}
		return value, err
	}
}

func logLevel(s string) (level slog.Level, err error) {
	err = level.UnmarshalText([]byte(s))
	return level, err
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		if !slices.Contains(choices, strings.ToLower(s)) {
			return "", errors.New("must be one of " + strings.Join(choices, ", "))
		}
		return strings.ToLower(s), nil
	}
}

func engineID(engines []search.Descriptor) func(string) (string, error) {
	var ids []string
	for _, d := range engines {
		ids = append(ids, d.ID)
	}
	return oneOf(ids...)
}

// secret takes what can stand in an HTTP header as one word.
func secret(s string) (search.Secret, error) {
	if strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("has a space, a line break or a character that is not ASCII; give the key alone")
	}
	return search.Secret(s), nil
}

func engineURL(s string) (string, error) {
	u, err := url.Parse(s)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return "", errors.New("must be an http or https URL, such as http://localhost:3000")
	}
	u.Host = strings.ToLower(u.Host)
	if strings.ContainsAny(s, "?#") {
		return "", errors.New("must have no ? or # part; a key goes in with seekd auth set")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

// proxyURL takes host:port too, as curl does.
func proxyURL(s string) (string, error) {
	if !strings.Contains(s, "://") {
		s = "http://" + s
	}
	if address, ok := strings.CutPrefix(s, "socks://"); ok { // as GNOME writes it
		s = "socks5://" + address
	}
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		return "", errors.New("must be an http, https or socks5 URL, such as http://proxy.example:3128")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

// hosts reads no_proxy, and drops the quotes of a TOML item that holds several.
func hosts(s string) (string, error) { return strings.ReplaceAll(s, `"`, ""), nil }

func caFile(path string) (string, error) {
	return path, addCertificates(nil, path)
}
