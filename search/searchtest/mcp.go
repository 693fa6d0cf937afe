package searchtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"seekd/search"
)

// NewExa starts a stand-in for Exa's MCP endpoint, which answers in server-sent
// events. It needs no key until told otherwise.
func NewExa() *Server { return newMCP("web_search_exa", parseExa, writeExa) }

// NewParallel starts a stand-in for Parallel's MCP endpoint, which answers in
// plain JSON. It needs no key until told otherwise. Parallel has no count, so
// every query asks for 10 rows; its Session is the session_id.
func NewParallel() *Server { return newMCP("web_search", parseParallel, writeParallel) }

// arguments are those of both engines' tools.
type arguments struct {
	Query, Objective string
	NumResults       int
	SearchQueries    []string `json:"search_queries"`
	SessionID        string   `json:"session_id"`
}

type rpcRequest struct {
	JSONRPC, Method string
	ID              any
	Params          struct {
		Name      string
		Arguments arguments
	}
}

func newMCP(tool string, parseArguments func(arguments) (search.Query, *refusal), write func(http.ResponseWriter, search.Results)) *Server {
	parse := func(r *http.Request, key string) (search.Query, *refusal) {
		var req rpcRequest
		err := readJSON(r, &req)
		switch accept := r.Header.Get("Accept"); {
		case !strings.Contains(accept, "application/json") || !strings.Contains(accept, "text/event-stream"):
			return refusef(http.StatusNotAcceptable, "The client must accept both JSON and an event stream")
		case !hasBearer(r, key) && r.Header.Get("X-Api-Key") != key:
			return refusef(http.StatusUnauthorized, "Authentication required")
		case err != nil || req.JSONRPC != "2.0" || req.ID == nil:
			return refusef(http.StatusBadRequest, "Parse error")
		case req.Method != "tools/call" || req.Params.Name != tool:
			return refusef(http.StatusOK, "MCP error -32602: no such tool")
		}
		return parseArguments(req.Params.Arguments)
	}
	s := newServer("POST /{$}", dialect{parse, write, refuseMCP})
	s.mux.HandleFunc("POST /mcp", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // if it broke off, parse refuses it
		r.Body = io.NopCloser(bytes.NewReader(body))
		var req rpcRequest
		if json.Unmarshal(body, &req) == nil && req.Method == "tools/list" {
			writeJSON(w, http.StatusOK, rpcResult(object{"tools": []object{{"name": tool}}}))
			return
		}
		s.search(w, r)
	})
	s.URL += "/mcp"
	return s
}

func rpcResult(result object) object { return object{"jsonrpc": "2.0", "id": 1, "result": result} }

func textContent(text string) []object { return []object{{"type": "text", "text": text}} }

func refuseMCP(w http.ResponseWriter, status int, text string) {
	writeJSON(w, status, object{"jsonrpc": "2.0", "id": nil, "error": object{"code": -32000, "message": text}})
}

func parseExa(args arguments) (search.Query, *refusal) {
	if strings.TrimSpace(args.Query) == "" || args.Objective == "" || args.NumResults < 0 || args.NumResults > 100 {
		return refusef(http.StatusOK, "MCP error -32602: invalid arguments")
	}
	return search.Query{Text: args.Query, Limit: cmp.Or(args.NumResults, 10)}, nil
}

func writeExa(w http.ResponseWriter, rows search.Results) {
	blocks := make([]string, len(rows))
	for i, r := range rows {
		blocks[i] = fmt.Sprintf("Title: %s\nURL: %s\nPublished: %v\nAuthor: N/A\nHighlights:\n%s",
			cmp.Or(r.Title, "N/A"), r.URL, cmp.Or[any](date(r.Published, "2006-01-02T15:04:05.000Z"), "N/A"), r.Snippet)
	}
	text := cmp.Or(strings.Join(blocks, "\n\n---\n\n"), "No search results found. Please try a different query.")
	data, _ := json.Marshal(rpcResult(object{"content": textContent(text)})) // only maps and strings
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: message\ndata: %s\n\n", data)
}

func parseParallel(args arguments) (search.Query, *refusal) {
	valid := args.Objective != "" && 1 <= len(args.SearchQueries) && len(args.SearchQueries) <= 5 && len(args.SessionID) <= 100
	for _, query := range args.SearchQueries {
		valid = valid && utf8.RuneCountInString(query) <= 200
	}
	if !valid {
		return refusef(http.StatusOK, "MCP error -32602: invalid arguments")
	}
	return search.Query{Text: args.SearchQueries[0], Limit: 10, Session: args.SessionID}, nil
}

func writeParallel(w http.ResponseWriter, rows search.Results) {
	payload := object{"search_id": "search_01", "warnings": nil, "results": objects(rows, func(r search.Result) object {
		return object{"url": r.URL, "title": r.Title, "publish_date": date(r.Published, time.DateOnly), "excerpts": []string{r.Snippet}}
	})}
	text, _ := json.MarshalIndent(payload, "", "  ") // only maps and strings
	writeJSON(w, http.StatusOK, rpcResult(object{"isError": false, "content": textContent(string(text)), "structuredContent": payload}))
}
