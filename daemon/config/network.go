package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"seekd/search"
)

const connectTimeout = 5 * time.Second

// Network is how engines and pages are reached.
type Network struct {
	Proxy, HTTPSProxy, HTTPProxy, AllProxy, NoProxy string
	CAFile                                          string
}

// client returns an HTTP client that follows no redirect, so that no key does.
func (n Network) client() (*http.Client, error) {
	proxy := n.ProxyFunc()
	transport := &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		// A connection that died while the laptop slept must not take searches with it.
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: connectTimeout},
		MaxIdleConnsPerHost:    32,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
	}
	if roots, err := n.Roots(); err != nil {
		return nil, err
	} else if roots != nil {
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, nil
}

// Roots returns the certificates to trust, or nil for the system's alone.
func (n Network) Roots() (*x509.CertPool, error) {
	if n.CAFile == "" {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err == nil {
		err = addCertificates(roots, n.CAFile)
	}
	if err != nil {
		return nil, fmt.Errorf("ca_file %w", err)
	}
	return roots, nil
}

// ProxyFunc returns the function that gives the proxy for a URL, or nil for none.
func (n Network) ProxyFunc() func(*url.URL) (*url.URL, error) {
	return (&httpproxy.Config{
		HTTPProxy: cmp.Or(n.Proxy, n.HTTPProxy, n.AllProxy), HTTPSProxy: cmp.Or(n.Proxy, n.HTTPSProxy, n.AllProxy), NoProxy: n.NoProxy,
	}).ProxyFunc()
}

// addCertificates adds those in the PEM file at path to pool. With no pool, it
// only checks the file.
func addCertificates(pool *x509.CertPool, path string) error {
	pem, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	if !cmp.Or(pool, x509.NewCertPool()).AppendCertsFromPEM(pem) {
		return errors.New("holds no PEM certificate")
	}
	return nil
}

// proxied says whether a proxy for the given schemes would carry e's searches.
func proxied(schemes ...string) func(*Settings, *Engine) bool {
	return func(s *Settings, e *Engine) bool {
		target, err := url.Parse(e.URL)
		if err != nil || !slices.Contains(schemes, target.Scheme) || len(schemes) == 1 && s.Network.Proxy != "" {
			return false
		}
		proxy, _ := Network{Proxy: "http://any", NoProxy: s.Network.NoProxy}.ProxyFunc()(target)
		return proxy != nil
	}
}

func usesTLS(_ *Settings, e *Engine) bool { return strings.HasPrefix(e.URL, "https:") }

// basicCredentials returns a URL's user and password as an engine would see, and
// might echo, them.
func basicCredentials(user *url.Userinfo) search.Secret {
	password, _ := user.Password()
	return search.Secret(base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password)))
}
