package doctor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"seekd/search"
	"seekd/socket"
)

const (
	liveQuery = "go programming language"
	liveLimit = 3

	maxShapeLength = 2000
)

// checkLive makes one real search. It asks the engine directly, because the
// daemon passes on rows and not the form in which they came.
func (d *doctor) checkLive(ctx context.Context, id string) {
	if d.settings == nil || d.remote() {
		d.checkLiveThroughDaemon(ctx, id)
		return
	}
	e := d.chosenEngine(id)
	if !d.allowed(e) || d.settings.Offline || hasLimit(e) {
		d.checkLiveThroughDaemon(ctx, id) // only the daemon applies the rules and counts calls
		return
	}
	config := d.settings.Config(e)
	client := *config.Client
	last := &lastReply{next: client.Transport}
	client.Transport, config.Client = last, &client

	began := time.Now()
	var answer search.Answer
	engine, err := e.Descriptor.Open(config)
	if err == nil {
		answer, err = engine.Search(ctx, search.Query{Text: liveQuery, Limit: liveLimit})
	}
	detail := fmt.Sprintf("%s gave %s for %q in %v", e.Descriptor.ID,
		english.Plural(len(answer.Results), "row", ""), liveQuery, time.Since(began).Round(time.Millisecond))
	switch {
	case err != nil:
		d.addEngineFailure("live", e.Descriptor, err)
	case len(answer.Results) == 0:
		d.add("live", Warned, detail, "check that the engine's own sources are switched on and not blocked")
	default:
		d.add("live", Passed, detail, "")
	}
	if last.response != nil {
		d.add("shape", Passed, search.Truncate(d.settings.Secrets.Scrub(last.describe()), maxShapeLength), "")
	}
}

// checkLiveThroughDaemon makes the search as any client would, so it cannot show the reply's shape.
func (d *doctor) checkLiveThroughDaemon(ctx context.Context, id string) {
	if d.status == nil {
		d.add("live", Skipped, "no daemon answered, so no search was made", "")
		return
	}
	client := d.launcher.Client()
	defer client.Close()
	reply, err := client.Search(ctx, socket.Request{Query: liveQuery, Engine: id, Cache: socket.Bypass, Origin: socket.Origin{Client: "doctor"}})
	if err != nil {
		fix := "" // a rule's error names its setting
		if d.settings == nil || d.remote() {
			fix = "have the daemon's owner run: seekd doctor --live"
		}
		d.add("live", Failed, err.Error(), fix)
		return
	}
	d.add("live", Passed, fmt.Sprintf("%s gave %s through the daemon, which does not show the reply's shape",
		reply.Engine, english.Plural(len(reply.Data.Results), "row", "")), "")
}

// lastReply is a transport that keeps as much of its latest reply as was read.
type lastReply struct {
	next     http.RoundTripper
	response *http.Response
	body     bytes.Buffer
}

func (l *lastReply) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := l.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	l.response = response
	l.body.Reset()
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(response.Body, &l.body), response.Body}
	return response, nil
}

// describe gives the reply's form and none of its values, so that it can go into
// a bug report.
func (l *lastReply) describe() string {
	head := fmt.Sprintf("HTTP %d, %s, %d bytes", l.response.StatusCode, l.response.Header.Get("Content-Type"), l.body.Len())
	documents := [][]byte{l.body.Bytes()}
	for line := range bytes.Lines(l.body.Bytes()) {
		if event, ok := bytes.CutPrefix(line, []byte("data:")); ok { // MCP servers answer in events
			documents = append(documents, event)
		}
	}
	for _, document := range slices.Backward(documents) {
		var value any
		if json.Unmarshal(document, &value) == nil {
			return head + ": " + shape(value)
		}
	}
	return head + ": not JSON"
}

// shape writes a JSON value with types in place of values. A list is shown by
// its first element.
func shape(value any) string {
	switch value := value.(type) {
	case map[string]any:
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, name+": "+shape(value[name]))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case []any:
		if len(value) == 0 {
			return "[]"
		}
		return fmt.Sprintf("[%d × %s]", len(value), shape(value[0]))
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}
