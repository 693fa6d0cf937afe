package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"seekd/search"
)

// minTokenLength puts a token beyond guessing over a network.
const minTokenLength = 16

// TCP is the daemon's listener for containers and other machines.
type TCP struct {
	Listen            string // host and port; empty if it is off
	Token             search.Secret
	CertFile, KeyFile string
	TrustedNetwork    bool
}

// Check says why the listener may not open. The files still count as good: a
// daemon that kept its last good settings would keep a token that was removed.
func (t TCP) Check() error {
	host, _, _ := net.SplitHostPort(t.Listen)
	switch {
	case t.Listen == "":
		return nil
	case t.Token == "":
		return errors.New("tcp.listen needs a token, on loopback too; run seekd auth set tcp --generate")
	case (t.CertFile == "") != (t.KeyFile == ""):
		return errors.New("TLS needs both tcp.cert_file and tcp.key_file")
	case t.CertFile == "" && !t.TrustedNetwork && !IsLoopback(host):
		return fmt.Errorf("tcp.listen is %s, which is not loopback, and the token and queries would be sent in the clear; "+
			"set tcp.cert_file and tcp.key_file, or tcp.trusted_network if nobody can listen in on that network", t.Listen)
	}
	return nil
}

// IsLoopback reports whether host names this machine to itself.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || host == "localhost"
}

// listenAddress takes a port alone to be on loopback.
func listenAddress(s string) (string, error) {
	if !strings.Contains(s, ":") {
		s = "127.0.0.1:" + s
	}
	host, port, err := net.SplitHostPort(strings.ToLower(s))
	_, portErr := strconv.ParseUint(port, 10, 16)
	return net.JoinHostPort(host, port), mustBe(err == nil && portErr == nil, "a host and port, such as 127.0.0.1:7335")
}

func token(s string) (search.Secret, error) {
	if len(s) < minTokenLength {
		return "", fmt.Errorf("must have at least %d characters; seekd auth set tcp --generate makes one", minTokenLength)
	}
	return secret(s)
}
