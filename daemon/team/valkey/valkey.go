package valkey

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"

	valkeygo "github.com/valkey-io/valkey-go"

	"seekd/search"
)

const (
	networkTimeout = 3 * time.Second
	// keepAlive is long, since every daemon of a fleet pings at this interval.
	keepAlive  = 30 * time.Second
	bufferSize = 32 << 10
	scanCount  = 500
)

// A Tier is a connection to the server, or to each node of a cluster.
type Tier struct {
	client               valkeygo.Client
	claim, release, book *valkeygo.Lua
}

// Open connects to the server at url, and finds out whether it is part of a
// cluster. A password that is not empty overrides the URL's.
func Open(url string, password search.Secret, roots *x509.CertPool) (*Tier, error) {
	o, err := valkeygo.ParseURL(url)
	if err != nil {
		return nil, err
	}
	if password != "" {
		o.Password = password.Reveal()
	}
	if o.TLSConfig != nil {
		o.TLSConfig.RootCAs = roots
	}
	o.Dialer, o.ConnWriteTimeout = net.Dialer{Timeout: networkTimeout, KeepAlive: keepAlive}, networkTimeout
	o.DisableCache, o.DisableRetry = true, true // the daemon has its own cache, and goes on alone
	// One small connection, always read, so that a closed one is noticed before a search needs it.
	o.PipelineMultiplex, o.AlwaysPipelining = -1, true
	o.ReadBufferEachConn, o.WriteBufferEachConn = bufferSize, bufferSize
	client, err := valkeygo.NewClient(o)
	if err != nil {
		return nil, explain(err, o.TLSConfig != nil)
	}
	return &Tier{client, valkeygo.NewLuaScript(claimScript), valkeygo.NewLuaScript(releaseScript), valkeygo.NewLuaScript(bookScript)}, nil
}

// explain adds the likely way out to a failure to connect.
func explain(err error, overTLS bool) error {
	var advice string
	switch text := err.Error(); {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		advice = "to trust a certificate of your own, run seekd config set ca_file FILE"
	case strings.Contains(text, "WRONGPASS"), strings.Contains(text, "NOAUTH"):
		advice = "run seekd auth set valkey"
	case strings.Contains(text, "unknown message type"):
		advice = "that is not a Valkey or Redis server"
	case overTLS && (errors.Is(err, context.DeadlineExceeded) || errors.As(err, new(tls.RecordHeaderError))):
		advice = "if the server has no TLS, valkey.url must begin with valkey://"
	case !overTLS && (errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.EOF)):
		advice = "if the server has TLS, valkey.url must begin with valkeys://"
	default:
		return err
	}
	return fmt.Errorf("%w; %s", err, advice)
}

// Close drops the connections.
func (t *Tier) Close() { t.client.Close() }

func valueKey(name string) string    { return "seekd:{" + name + "}" }
func leaseKey(name string) string    { return valueKey(name) + ":lease" }
func bookingsKey(name string) string { return valueKey(name) + ":bookings" }

// Get returns the value of name, or "".
func (t *Tier) Get(ctx context.Context, name string) (string, error) {
	return text(t.client.Do(ctx, t.client.B().Get().Key(valueKey(name)).Build()))
}

// Put gives name a value for so long.
func (t *Tier) Put(ctx context.Context, name, value string, life time.Duration) error {
	return t.client.Do(ctx, t.client.B().Set().Key(valueKey(name)).Value(value).Px(max(life, time.Millisecond)).Build()).Error()
}

// Claim returns a value of name other than known, or else tries for its lease.
func (t *Tier) Claim(ctx context.Context, name, known, holder string, term time.Duration) (value, heldBy string, err error) {
	return pair(t.claim.Exec(ctx, t.client, []string{valueKey(name), leaseKey(name)}, []string{known, holder, millis(term)}).AsStrSlice())
}

// Release ends holder's lease on name.
func (t *Tier) Release(ctx context.Context, name, holder string) error {
	return t.release.Exec(ctx, t.client, []string{leaseKey(name)}, []string{holder}).Error()
}

// Book takes the first moment that keeps name to size bookings in any span.
func (t *Tier) Book(ctx context.Context, name string, size int, span, limit time.Duration) (wait, held time.Duration, err error) {
	waitMillis, heldMillis, err := pair(t.book.Exec(ctx, t.client, []string{valueKey(name), bookingsKey(name)},
		[]string{strconv.Itoa(size), millis(span), millis(limit), rand.Text()}).AsIntSlice())
	return time.Duration(waitMillis) * time.Millisecond, time.Duration(heldMillis) * time.Millisecond, err
}

// Remove deletes each name with the prefix whose value matches. It offers match
// each name's value once, although a scan may repeat a key and replicas do.
func (t *Tier) Remove(ctx context.Context, prefix string, match func(value string) bool) error {
	seen := map[string]bool{}
	for _, node := range t.client.Nodes() {
		for page, first := (valkeygo.ScanEntry{}), true; first || page.Cursor != 0; first = false {
			var err error
			page, err = node.Do(ctx, node.B().Scan().Cursor(page.Cursor).Match(valueKey(prefix+"*")).Count(scanCount).Build()).AsScanEntry()
			if err != nil {
				return err
			}
			var keys []string
			for _, key := range page.Elements {
				if !seen[key] {
					seen[key], keys = true, append(keys, key)
				}
			}
			if err := t.removeKeys(ctx, keys, match); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeKeys has a command for each key, since a cluster refuses one for several.
func (t *Tier) removeKeys(ctx context.Context, keys []string, match func(value string) bool) error {
	var gets, deletes valkeygo.Commands
	for _, key := range keys {
		gets = append(gets, t.client.B().Get().Key(key).Build())
	}
	for i, result := range t.client.DoMulti(ctx, gets...) {
		if value, err := text(result); err != nil {
			return err
		} else if value != "" && match(value) {
			deletes = append(deletes, t.client.B().Del().Key(keys[i]).Build())
		}
	}
	for _, result := range t.client.DoMulti(ctx, deletes...) {
		if err := result.Error(); err != nil {
			return err
		}
	}
	return nil
}

// text returns a string, or "" for none.
func text(result valkeygo.ValkeyResult) (string, error) {
	value, err := result.ToString()
	if valkeygo.IsValkeyNil(err) {
		return "", nil
	}
	return value, err
}

// pair returns the two values that a script gave.
func pair[T any](values []T, err error) (first, second T, _ error) {
	if err != nil {
		return first, second, err
	}
	if len(values) != 2 {
		return first, second, fmt.Errorf("a script gave %d values, not 2", len(values))
	}
	return values[0], values[1], nil
}

func millis(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
