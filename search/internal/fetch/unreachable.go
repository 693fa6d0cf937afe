package fetch

import (
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"

	"seekd/search"
)

const checkProxy = "check HTTPS_PROXY, HTTP_PROXY, NO_PROXY and the setting proxy"

// unreachable explains a request that got no reply. proxy is the host that it
// went through, if any.
func (c *Client) unreachable(err error, proxy string) *search.Error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the wrapper's text has the whole URL, and so the query
	}
	cause := err.Error()
	if errors.Is(err, io.EOF) {
		cause = "the connection was closed without a reply"
	}
	advice := cmp.Or(c.IfUnreachable, "check the network, or "+c.setURL())

	certificate, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		cause = "its certificate was refused: " + certificate.Err.Error()
		advice = "if a private authority or a proxy signed it, trust that with `seekd config set ca_file FILE`"
	case errors.Is(err, http.ErrSchemeMismatch), errors.As(err, new(tls.RecordHeaderError)) && proxy == "":
		cause, advice = "it speaks http, not https", c.setURL()
	case proxy != "", op != nil && op.Op == "proxyconnect":
		cause, advice = "the proxy "+proxy+" failed: "+cause, checkProxy
	}
	return c.errorf(search.EngineUnreachable, "%s: cannot reach %s: %s; %s", c.Name, c.Config.ShownURL(), cause, advice)
}

// proxyFor asks the transport which proxy it uses for req, since a proxy that
// refuses a tunnel leaves no trace of itself in the error.
func proxyFor(transport http.RoundTripper, req *http.Request) string {
	if t, ok := transport.(*http.Transport); ok && t.Proxy != nil {
		if proxy, _ := t.Proxy(req); proxy != nil {
			return proxy.Host
		}
	}
	return ""
}
