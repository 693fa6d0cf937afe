package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"seekd/search"
	"seekd/socket"
)

// A Call is one HTTP request, as a [Route] gets it. It is good only until the
// route returns.
type Call struct {
	Writer  http.ResponseWriter
	Request *http.Request
	Caller  Caller

	client *client
	view   *view
	// hurried is set on a [shortcut]. A route that would have to wait then returns
	// nil with nothing done, and is called again by the server.
	hurried bool
	// Buffers that outlive the call, so that a hit makes little garbage.
	body       bytes.Buffer
	entry, out []byte
}

// maxPooledBuffer keeps one large request from costing memory for good.
const maxPooledBuffer = 256 << 10

var calls = sync.Pool{New: func() any { return &Call{entry: make([]byte, 0, 16<<10)} }}

func newCall(w http.ResponseWriter, r *http.Request, from *client) *Call {
	c := calls.Get().(*Call)
	c.Writer, c.Request, c.Caller, c.client = w, r, from.caller, from
	c.client.attend()
	return c
}

func (c *Call) release() {
	_ = c.client.hold(0) // there is always room for less
	c.client.rest()
	if c.body.Cap() <= maxPooledBuffer && cap(c.out) <= maxPooledBuffer {
		c.body.Reset()
		*c = Call{body: c.body, entry: c.entry, out: c.out[:0]}
		calls.Put(c)
	}
}

// Engine returns the caller's settings for an engine, for a route of that
// engine's own. The error says why the engine cannot be used.
func (c *Call) Engine(id string) (search.Config, error) {
	t, err := c.view.target(id)
	if err != nil {
		return search.Config{}, err
	}
	if t.conflict != nil {
		return search.Config{}, t.conflict
	}
	return t.config, t.unavailable
}

// Decode reads the request's JSON into v. An empty body leaves v as it is.
func (c *Call) Decode(v any) error {
	body, err := c.readBody()
	if err != nil || len(body) == 0 {
		return err
	}
	if err := json.Unmarshal(body, v); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return search.Errorf(search.InvalidRequest, "%s cannot be a JSON %s", wrong.Field, wrong.Value)
		}
		return search.Errorf(search.InvalidRequest, "the body is not a valid JSON object: %v", err)
	}
	return nil
}

func (c *Call) readBody() ([]byte, error) {
	size := c.Request.ContentLength
	if size < 0 { // it is not known: try for a small one first
		size = smallMessage
	}
	for size <= socket.MaxBodySize {
		if err := c.readUpTo(int(size)); err != nil {
			return nil, err
		}
		if int64(c.body.Len()) <= size {
			return bytes.TrimPrefix(c.body.Bytes(), []byte("\ufeff")), nil
		}
		size = max(2*size, smallMessage)
	}
	return nil, search.Errorf(search.TooLarge, "the request body is over the limit of 1 MiB")
}

// readUpTo reads the body until it ends, or passes size.
func (c *Call) readUpTo(size int) error {
	if err := c.client.hold(size); err != nil {
		return err
	}
	c.client.await()
	defer c.client.attend()
	rest := size + 1 - c.body.Len()
	c.body.Grow(rest + bytes.MinRead) // or it would double
	if _, err := c.body.ReadFrom(io.LimitReader(c.Request.Body, int64(rest))); err != nil {
		return search.Errorf(search.InvalidRequest, "the request body could not be read: %v", err)
	}
	return nil
}

// Reply answers with v as JSON.
func (c *Call) Reply(v any) error {
	return c.succeed(appendJSON(c.out, v))
}

// succeed answers with body, if there is room to keep it until the client has read it.
func (c *Call) succeed(body []byte) error {
	if err := c.client.hold(c.body.Len() + len(body)); err != nil {
		return err
	}
	c.send(http.StatusOK, body)
	return nil
}

func (c *Call) fail(err error) {
	failure := c.describe(err)
	if failure.RetryAfterSeconds > 0 {
		c.Writer.Header().Set("Retry-After", strconv.Itoa(failure.RetryAfterSeconds))
	}
	if failure.Code != search.TooLarge && failure.Code != search.Overloaded {
		c.send(failure.HTTPStatus(), appendJSON(c.out, failure))
		return
	}
	// Most clients read no reply until they have sent everything, and would see
	// only a broken pipe. So the reply goes at once, and the rest is let run out.
	control := http.NewResponseController(c.Writer)
	c.Writer.Header().Set("Connection", "close")
	_ = control.EnableFullDuplex()
	c.send(failure.HTTPStatus(), appendJSON(c.out, failure))
	if errors.Join(control.Flush(), control.SetReadDeadline(time.Now().Add(lingerTimeout))) == nil {
		_, _ = io.Copy(io.Discard, c.Request.Body)
	}
}

// describe returns err as a caller is told it.
func (c *Call) describe(err error) *socket.Error {
	if errors.Is(err, context.Canceled) && c.Request.Context().Err() != nil { // it may still be reading
		err = search.Errorf(search.InvalidRequest,
			"the client closed its side of the connection, which counts as leaving; keep it open until the reply has come")
	}
	failure := *wireError(err)
	if failure.Message = search.Plain(failure.Message); c.view != nil {
		failure.Message = c.view.settings.Secrets.Redact(failure.Message)
	}
	return &failure
}

func (c *Call) send(status int, body []byte) {
	body = append(body, '\n')
	c.out = body
	header := c.Writer.Header()
	header["Content-Type"] = []string{"application/json"}
	header["Content-Length"] = []string{strconv.Itoa(len(c.out))}
	header["Date"] = nil // no cache sits between us and a client
	c.client.await()
	c.Writer.WriteHeader(status)
	c.Writer.Write(c.out)
}
