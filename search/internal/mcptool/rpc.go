package mcptool

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/tmaxmax/go-sse"

	"seekd/search"
	"seekd/search/internal/fetch"
)

type request struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

type response struct {
	Result *Result `json:"result"`
	Error  *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// call returns a result that the engine has not marked as a failure.
func (t *Tool) call(ctx context.Context, method string, params any) (*fetch.Reply, Result, error) {
	reply, err := t.Client.Post(ctx, "", t.Params, request{"2.0", 1, method, params})
	if err != nil {
		return nil, Result{}, err
	}
	resp, isJSON := decode(reply.Body)
	switch {
	case !isJSON && reply.Status == http.StatusForbidden:
		err = fetch.Advise(reply.NotJSON(search.EngineError), "a firewall in front of it refuses this network; try another engine")
	case !isJSON:
		err = t.limited(reply, reply.NotJSON(reply.Kind()))
	case resp.Error != nil:
		err = t.failure(reply, resp.Error.Code, resp.Error.Message)
	case resp.Result == nil:
		err = t.limited(reply, reply.Unexpected())
	case resp.Result.Meta.RateLimited:
		err = t.limited(reply, reply.Failure(search.RateLimited, "", resp.Result.Text(" ")))
	case resp.Result.IsError || !reply.OK():
		err = t.failure(reply, 0, resp.Result.Text(" "))
	default:
		return reply, *resp.Result, nil
	}
	return nil, Result{}, err
}

// decode finds the response in a body that is JSON or a stream of server-sent
// events, and reports whether there was any JSON. In a stream it passes over
// notifications and other events.
func decode(body []byte) (resp response, isJSON bool) {
	if fetch.Unmarshal(body, &resp) == nil {
		return resp, true
	}
	// The blank line ends a last event that the server left open.
	stream := io.MultiReader(bytes.NewReader(body), strings.NewReader("\n\n"))
	for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: 2 * fetch.MaxReply}) {
		if err != nil || fetch.Unmarshal([]byte(event.Data), &resp) != nil {
			continue
		}
		isJSON = true
		if resp.Result != nil || resp.Error != nil {
			break
		}
	}
	return resp, isJSON
}
