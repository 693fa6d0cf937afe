package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/search/fastcrw"
	"seekd/search/searchtest"
	"seekd/socket"
)

// A world is a daemon on a real socket and file, with a stand-in fastCRW and a
// clock that the test moves.
type world struct {
	t       testing.TB
	dir     string
	engine  *searchtest.Server
	engines []search.Descriptor
	environ []string
	mode    socket.Mode
	tier    TierOpener
	ahead   atomic.Int64 // of the real clock
	log     lockedBuffer

	daemon *Daemon
	client *socket.Client
	http   *http.Client
	served chan error
	stop   func()
}

// newWorld starts a daemon with the given variables.
func newWorld(t testing.TB, environ ...string) *world {
	w := prepareWorld(t, environ...)
	w.start()
	return w
}

// prepareWorld is newWorld for a test that changes something before start. Beside
// fastcrw, the stand-in plays "private", whose results may not be shared, and
// "files", which is local.
func prepareWorld(t testing.TB, environ ...string) *world {
	dir, err := os.MkdirTemp("/tmp", "seekd") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, dir: dir, engine: searchtest.NewFastCRW(), stop: func() {}}
	w.environ = append([]string{"CRW_API_URL=" + w.engine.URL}, environ...)
	private := fastcrw.Descriptor()
	private.ID, private.URL, private.URLVar, private.KeyVar, private.MayShare = "private", w.engine.URL, "", "", false
	files := private
	files.ID, files.Local = "files", true
	w.engines = []search.Descriptor{fastcrw.Descriptor(), private, files}
	w.client = &socket.Client{Path: filepath.Join(dir, "seekd.sock"), Start: socket.NoStart}
	w.http = &http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return socket.Dial(ctx, w.client.Path) },
	}}
	t.Cleanup(func() {
		w.engine.Close()
		w.stop()
		os.RemoveAll(dir)
	})
	return w
}

func (w *world) source(environ []string) *config.Source {
	paths := config.Paths{Config: filepath.Join(w.dir, "config.toml"), CacheDir: filepath.Join(w.dir, "cache")}
	return config.New(w.engines, paths, environ, nil)
}

// start starts the daemon, or restarts it.
func (w *world) start() {
	w.t.Helper()
	w.stop()
	listener, err := socket.Listen(w.t.Context(), w.client.Path)
	if err != nil {
		w.t.Fatal(err)
	}
	level := new(slog.LevelVar)
	w.daemon, err = New(Options{
		Settings: w.source(w.environ), Version: "1.2.3", Mode: w.mode, Now: w.now, OpenTier: w.tier,
		Log: slog.New(slog.NewTextHandler(&w.log, &slog.HandlerOptions{Level: level})), LogLevel: level,
	})
	if err != nil {
		w.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	d, served := w.daemon, make(chan error, 1)
	go func() {
		served <- d.Serve(ctx, listener)
		close(served)
		cancel()
	}()
	// Some tests call the daemon directly, so Serve must have set it up, or given up.
	_, _ = w.client.Health(ctx)
	w.client.Close()
	w.served, w.stop = served, sync.OnceFunc(func() {
		w.client.Close()
		w.http.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			w.t.Error(err)
		}
		_ = listener.Release()
	})
}

func (w *world) now() time.Time       { return time.Now().Add(time.Duration(w.ahead.Load())) }
func (w *world) move(d time.Duration) { w.ahead.Add(int64(d)) }

// A response is a reply or an error, with what HTTP says of it.
type response struct {
	socket.Outcome
	status int
	header http.Header
	body   string
}

// verdict is the cache status or the error code.
func (r response) verdict() string {
	if r.Err != nil {
		return string(r.Err.Code)
	}
	return string(r.Reply.Cache.Status)
}

// call makes a request over the socket, and checks the reply against the OpenAPI file.
func (w *world) call(method, path, body string) response {
	w.t.Helper()
	req, _ := http.NewRequest(method, "http://seekd"+path, strings.NewReader(body))
	req.Header.Set(socket.VariablesHeader, w.client.Variables)
	resp, err := w.http.Do(req)
	if err != nil {
		w.t.Fatal(err)
	}
	defer resp.Body.Close()
	return w.checked(req, resp)
}

func asCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, clientKey{}, &client{lobby: new(lobby), caller: caller})
}

// callAs is call for a caller whom no test can be.
func (w *world) callAs(caller Caller, method, path, body string) response {
	w.t.Helper()
	req := httptest.NewRequestWithContext(asCaller(w.t.Context(), caller), method, path, strings.NewReader(body))
	recorder := httptest.NewRecorder()
	w.daemon.serveHTTP(recorder, req)
	return w.checked(req, recorder.Result())
}

var openAPI = sync.OnceValues(func() (*openapi3.T, error) {
	openapi3filter.RegisterBodyDecoder(jsonLines, decodeJSONLines)
	spec, err := openapi3.NewLoader().LoadFromFile("../docs/openapi.yaml")
	if err != nil {
		return nil, err
	}
	return spec, spec.Validate(context.Background())
})

func (w *world) checked(req *http.Request, resp *http.Response) response {
	w.t.Helper()
	body, _ := io.ReadAll(resp.Body)
	spec, err := openAPI()
	if err != nil {
		w.t.Fatal(err)
	}
	item := spec.Paths.Value(req.URL.Path)
	if item == nil || item.GetOperation(req.Method) == nil {
		item = &openapi3.PathItem{} // only a failure will do
		item.SetOperation(req.Method, &openapi3.Operation{Responses: openapi3.NewResponses(
			openapi3.WithName("default", spec.Components.Responses["Failure"].Value))})
	}
	route := &routers.Route{Spec: spec, PathItem: item, Method: req.Method, Operation: item.GetOperation(req.Method)}
	err = openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: req, Route: route},
		Status:                 resp.StatusCode, Header: resp.Header, Body: io.NopCloser(bytes.NewReader(body)),
	})
	if err != nil {
		w.t.Errorf("%s %s does not match the OpenAPI file: %v", req.Method, req.URL.Path, err)
	}
	r := response{status: resp.StatusCode, header: resp.Header, body: string(body)}
	if r.status != http.StatusOK || req.URL.Path == "/v1/search" {
		if err := json.Unmarshal(body, &r.Outcome); err != nil {
			w.t.Fatalf("%v in %s", err, body)
		}
	}
	return r
}

// want searches with the given JSON, and checks the verdict.
func (w *world) want(verdict, body string) response {
	w.t.Helper()
	r := w.call(http.MethodPost, "/v1/search", body)
	if r.verdict() != verdict {
		w.t.Errorf("%.200s: want %s, got %.300s", body, verdict, r.body)
	}
	return r
}

func (w *world) wantCalls(n int) {
	w.t.Helper()
	if got := w.engine.Calls(); got != n {
		w.t.Errorf("%d upstream calls, want %d", got, n)
	}
}

func (w *world) status() (s socket.Status) {
	w.t.Helper()
	if err := json.Unmarshal([]byte(w.call(http.MethodGet, "/v1/status", "").body), &s); err != nil {
		w.t.Fatal(err)
	}
	return s
}

// hold keeps the stand-in from answering until the function that it returns is called.
func (w *world) hold() (release func()) { return w.engine.Hold(w.t) }

// await waits for what another goroutine does.
func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitWaiters waits until so many callers are waiting for flights.
func (w *world) awaitWaiters(n int) {
	w.t.Helper()
	w.await(strconv.Itoa(n)+" callers to wait", func() bool {
		var waiters int
		w.daemon.flights.locked(func() {
			for f := range w.daemon.flights.all {
				waiters += f.waiters
			}
		})
		return waiters == n
	})
}

type lockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
