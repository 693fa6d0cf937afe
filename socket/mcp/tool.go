package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"seekd/search"
	"seekd/socket"
)

// callTimeout is just under the minute after which hosts commonly give up, so
// that the model learns why.
const callTimeout = 55 * time.Second

// A tool is what the model is told about one.
type tool struct {
	name, description string
	schema            string        // JSON Schema of the arguments
	web               bool          // it may reach the internet
	writes            bool          // it changes something other than the cache
	timeout           time.Duration // callTimeout if zero
}

// A writtenError is a tool's failure that is Markdown already.
type writtenError string

func (e writtenError) Error() string { return string(e) }

// addTool offers t. Its arguments are decoded into Args, and run returns Markdown.
//
// The SDK's own generic AddTool validates every call against the schema. That
// would refuse a limit that the daemon clamps, and cost more than the search.
func addTool[Args any](s *Server, t tool, run func(context.Context, Args) (string, error)) {
	var schema struct{ Properties map[string]property }
	if err := json.Unmarshal([]byte(t.schema), &schema); err != nil {
		panic(fmt.Sprintf("schema of %s: %v", t.name, err))
	}
	if t.timeout == 0 {
		t.timeout = callTimeout
	}
	s.sdk.AddTool(&sdk.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: json.RawMessage(t.schema),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: !t.writes, DestructiveHint: new(false), OpenWorldHint: &t.web},
	}, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(withCall(ctx, req), t.timeout)
		defer cancel()
		var args Args
		var text string
		note, err := decodeArguments(req.Params.Arguments, schema.Properties, &args)
		if err == nil {
			text, err = run(ctx, args)
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("the daemon did not answer within %g s", t.timeout.Seconds())
		}
		if err != nil {
			text = describe(err)
		}
		content := &sdk.TextContent{Text: note + strings.TrimSpace(text)}
		return &sdk.CallToolResult{Content: []sdk.Content{content}, IsError: err != nil}, nil
	})
}

// A property is what a tool's schema says of one argument.
type property struct{ Type string }

// decodeArguments fills args, and returns a line for the model on any that are
// not known. Those are not refused, because some hosts add their own.
func decodeArguments(raw json.RawMessage, known map[string]property, args any) (note string, err error) {
	given := gjson.ParseBytes(raw) // the SDK has checked that it is JSON
	if given.Type == gjson.Null {
		return "", nil
	} else if !given.IsObject() {
		return "", errors.New("the arguments must be an object")
	}
	var unknown []string
	for name := range given.ForEach {
		if _, ok := known[name.Str]; !ok {
			unknown = append(unknown, name.Str)
		}
	}
	if len(unknown) > 0 {
		slices.Sort(unknown)
		note = "Warning: unknown arguments: " + escape(search.Truncate(strings.Join(unknown, ", "), maxEcho)) + "\n"
	}
	err = json.Unmarshal(raw, args)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("the argument %s, of type %s, cannot take this %s", e.Field, known[e.Field].Type, e.Value)
	}
	return note, err
}

// describe returns err as Markdown.
func describe(err error) string {
	if written, ok := errors.AsType[writtenError](err); ok {
		return string(written)
	}
	text := "Error: " + escape(err.Error())
	if e, ok := errors.AsType[*socket.Error](err); ok && e.StaleAvailable {
		text += "\nAn expired answer is cached. To get it, repeat the search with allowStale: true."
	}
	return text
}

// A limit is a number of rows as models write it: 5, 5.0 or "5". As on the
// socket, anything else means the default.
type limit int

func (l *limit) UnmarshalJSON(data []byte) error {
	var n float64
	if json.Unmarshal([]byte(strings.Trim(string(data), `"`)), &n) == nil && n != 0 {
		*l = limit(min(max(n, 1), search.MaxLimit))
	}
	return nil
}
