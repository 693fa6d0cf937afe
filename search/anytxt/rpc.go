package anytxt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"seekd/search"
	"seekd/search/internal/fetch"
)

const (
	callTimeout = 10 * time.Second
	ocrTimeout  = 2 * time.Minute
	maxText     = 64 << 20 // bytes in a reply that holds a whole document

	// currentPath ends the URL of the API of version 1.3.3541 and later. The
	// legacy API has no path.
	currentPath = "/rpc"

	codeNoMethod  = -32601
	codeBadParams = -32602
)

// A method is one operation, by its name in each API.
type method struct {
	legacy, current string
	timeout         time.Duration // if not callTimeout
	maxReply        int           // if not fetch.MaxReply
}

// An input is the parameters of a call.
type input interface {
	// forAPI returns what to encode for the legacy API, or for the current one.
	forAPI(legacy bool) map[string]any
}

// fields is an input that both APIs take alike.
type fields map[string]any

func (f fields) forAPI(bool) map[string]any { return f }

// addresses lists the URLs at which AnyTXT may be, in the order to try. The
// legacy API comes first because it needs no licence and cuts no text short.
func addresses(url, port string) []string {
	const host = "http://127.0.0.1:"
	switch {
	case strings.HasSuffix(url, currentPath):
		return []string{url}
	case url != "":
		return []string{url, url + currentPath}
	case port != "":
		return addresses(host+port, "")
	}
	return []string{host + "9920", host + "9921", host + "9924" + currentPath}
}

// rpc makes calls at the first of several addresses that serves them.
type rpc struct {
	endpoints []fetch.Client
	lastGood  atomic.Int32 // the endpoint that last answered, which is tried first
}

func newRPC(c search.Config, urls []string) *rpc {
	r := new(rpc)
	for _, c.URL = range urls {
		endpoint := fetch.New(Descriptor(), c)
		endpoint.IfNotRunning = "start AnyTXT Searcher with its API switched on, or set ANYTXT_URL to where it runs"
		endpoint.IfKeyRefused = "AnyTXT serves only 127.0.0.1, and its current API needs a licence with the SDK feature"
		r.endpoints = append(r.endpoints, *endpoint)
	}
	return r
}

// current returns the address that last answered, fit to be shown.
func (r *rpc) current() string { return r.endpoints[r.lastGood.Load()].Config.ShownURL() }

// An endpointError is the failure of one endpoint, and the stage that the call reached.
type endpointError struct {
	err   *search.Error
	stage stage
}

func (e *endpointError) Error() string { return e.err.Error() }
func (e *endpointError) Unwrap() error { return e.err }

// A stage is how far a failed call got.
type stage int

const (
	noConnection stage = iota
	notRPC             // a web page, or a 404
	noMethod           // the other API, or an edition without the method
	httpFailure
	rpcFailure // AnyTXT itself refused, so no other endpoint is tried
)

// lacksMethod reports whether err says that AnyTXT does not know the method.
func lacksMethod(err error) bool {
	m, ok := errors.AsType[*endpointError](err)
	return ok && m.stage == noMethod
}

// An output is the result of a method.
type output interface {
	// complete reports whether the reply held what the method must return.
	complete() bool
}

// inFlight holds a token during each call. Overlapping calls can crash AnyTXT, and
// a machine runs only one, so all clients in the process share this channel.
var inFlight = make(chan struct{}, 1)

// call returns the output of m. When no endpoint gives it, the error is that of
// the one that got furthest.
func call[T output](ctx context.Context, r *rpc, m method, in input) (out T, err error) {
	select {
	case inFlight <- struct{}{}:
		defer func() { <-inFlight }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return out, ctx.Err()
	}
	// AnyTXT goes on working after a caller has left, so only a deadline ends the call.
	m.timeout = cmp.Or(m.timeout, callTimeout)
	timed, cancel := context.WithTimeout(context.WithoutCancel(ctx), m.timeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			cancel()
		}
	})
	defer stop()

	var furthest *endpointError
	first := int(r.lastGood.Load())
	for step := range r.endpoints {
		i := (first + step) % len(r.endpoints)
		got, failed := callAt[T](timed, r.endpoints[i], m, in)
		switch {
		case failed == nil:
			r.lastGood.Store(int32(i))
			return got, nil
		case ctx.Err() != nil:
			return out, ctx.Err()
		case timed.Err() != nil:
			return out, search.Errorf(search.Timeout, "AnyTXT: no answer from %s within %v; it may be busy indexing",
				r.endpoints[i].Config.ShownURL(), m.timeout)
		case failed.stage == rpcFailure:
			return out, failed
		case furthest == nil || failed.stage > furthest.stage:
			furthest = failed
		}
	}
	return out, furthest
}

type response[T output] struct {
	Result *struct {
		Errno int `json:"errno"` // not a sign of failure: it is 1 in some good replies
		Data  struct {
			Output T `json:"output"`
		} `json:"data"`
	} `json:"result"`
	Error *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

func callAt[T output](ctx context.Context, endpoint fetch.Client, m method, in input) (out T, _ *endpointError) {
	name, params := "anytxt.v1."+m.current, in.forAPI(false)
	if !strings.HasSuffix(endpoint.Config.URL, currentPath) {
		name, params = "ATRpcServer.Searcher.V1."+m.legacy, map[string]any{"input": in.forAPI(true)}
	}
	endpoint.MaxReply = m.maxReply
	reply, err := endpoint.Post(ctx, "", nil, map[string]any{"jsonrpc": "2.0", "id": 1, "method": name, "params": params})
	if err != nil {
		failure := search.Classify(err, search.EngineError)
		return out, &endpointError{failure, stageOf(failure.Status)}
	}

	var body response[T]
	malformed := json.Unmarshal(reply.Body, &body) != nil
	switch {
	case body.Error != nil && body.Error.Code != 0:
		return out, rpcError(reply, body.Error.Code, body.Error.Message)
	case reply.Status == http.StatusForbidden: // AnyTXT sends this as plain text
		return out, &endpointError{reply.Failure(search.EngineAuth, "", reply.Excerpt()), httpFailure}
	case !reply.OK() || body.Result == nil:
		return out, &endpointError{reply.Unexpected(), stageOf(reply.Status)}
	case malformed || !body.Result.Data.Output.complete():
		return out, &endpointError{reply.Unexpected(), rpcFailure}
	}
	out = body.Result.Data.Output
	if p, ok := any(&out).(*page); ok {
		p.errno = body.Result.Errno
	}
	return out, nil
}

// stageOf rates a failure that has no JSON-RPC reply, by its HTTP status.
func stageOf(status int) stage {
	switch {
	case status == 0:
		return noConnection
	case status < http.StatusBadRequest, status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return notRPC
	}
	return httpFailure
}

func rpcError(reply *fetch.Reply, code int, message string) *endpointError {
	kind, stage := search.EngineError, rpcFailure
	switch code {
	case codeNoMethod:
		stage = noMethod
	case codeBadParams:
		kind = search.InvalidRequest
	}
	return &endpointError{reply.Failure(kind, fmt.Sprintf("RPC error %d", code), message), stage}
}
