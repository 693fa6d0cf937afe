package main

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"seekd/daemon"
	"seekd/daemon/valkey"
	"seekd/search"
	"seekd/socket"
)

func openTier(url string, password search.Secret, roots *x509.CertPool) (daemon.Tier, error) {
	return valkey.Open(url, password, roots)
}

func describeTier(t *socket.TierStatus) string {
	if !t.Available {
		return "not available, at " + search.Plain(t.URL)
	}
	return fmt.Sprintf("for %s, %s, at %s",
		cmp.Or(strings.Join(t.Engines, ", "), "no engine"), english.Plural(int(t.Hits), "hit", ""), search.Plain(t.URL))
}
