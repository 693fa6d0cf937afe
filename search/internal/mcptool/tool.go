// Package mcptool searches through a tool on a public MCP endpoint.
//
// These endpoints keep no session, so a search is one POST of tools/call. A full
// MCP client would spend two more requests of a small free allowance on its
// handshake, and hide the HTTP status and headers that tell a rate limit.
package mcptool

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"seekd/search"
	"seekd/search/internal/fetch"
	"seekd/search/internal/fit"
)

// A Tool is one engine's search tool.
type Tool struct {
	Client *fetch.Client // from [NewClient]
	Name   string
	Params url.Values // for the endpoint's URL
	// Domain is the engine's own. Links to it are notices, not results.
	Domain string

	// Read returns the answer in a result, and false if the result is not in the
	// engine's format.
	Read func(Result) (search.Answer, bool)
}

// NewClient returns a client that accepts both forms of an MCP reply.
func NewClient(d search.Descriptor, c search.Config) *fetch.Client {
	client := fetch.New(d, c)
	client.Header.Set("Accept", "application/json, text/event-stream")
	return client
}

// A Result is the result of a JSON-RPC call.
type Result struct {
	Content fetch.List[struct {
		Text string `json:"text"`
	}] `json:"content"`
	Structured json.RawMessage `json:"structuredContent"`
	IsError    bool            `json:"isError"`
	Meta       struct {
		RateLimited bool `json:"ai.exa/rateLimited"`
		Usage       fetch.List[struct {
			Dollars float64 `json:"cost_usd"`
		}] `json:"parallel/usage"`
	} `json:"_meta"`

	Tools fetch.List[struct {
		Name string `json:"name"`
	}] `json:"tools"` // of tools/list
}

// Text returns the result's text parts with separator between them.
func (r Result) Text(separator string) string {
	var parts []string
	for _, part := range r.Content {
		if part.Text != "" {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, separator)
}

// JoinExcerpts makes one snippet of a page's excerpts. Each starts on a new line,
// so that a comment at the end of one does not run into the next.
func JoinExcerpts(excerpts []string) string { return strings.Join(excerpts, "\n…\n") }

// Search calls the tool with the arguments that were made for q.
func (t Tool) Search(ctx context.Context, q *fit.Query, arguments any) (search.Answer, error) {
	reply, result, err := t.call(ctx, "tools/call", map[string]any{"name": t.Name, "arguments": arguments})
	if err != nil {
		return search.Answer{}, err
	}
	// Look for rows before looking for an error message: a page may be about rate limits.
	answer, known := t.Read(result)
	if !known {
		text := result.Text("\n")
		if isNotice(text) {
			return search.Answer{}, t.failure(reply, 0, text)
		}
		answer.Results = bareLinks(text, t.Domain)
		if len(answer.Results) == 0 {
			return search.Answer{}, reply.Unexpected()
		}
		q.Warnf("replied in an unknown format, so only its links were read")
	}
	answer.Warnings = append(q.Warnings, answer.Warnings...)
	if t.Client.Config.Key == "" {
		answer.Cost = search.Cost{} // a price is reported without a key too, but nobody pays it
	}
	return answer, nil
}

// Probe lists the endpoint's tools, which is free.
func (t Tool) Probe(ctx context.Context) (string, error) {
	reply, result, err := t.call(ctx, "tools/list", struct{}{})
	if err != nil {
		return "", err
	}
	for _, tool := range result.Tools {
		if tool.Name != t.Name {
			continue
		}
		if t.Client.Config.Key != "" {
			return "reachable, search offered; only a search can check the key", nil
		}
		return "reachable, search offered, needs no key", nil
	}
	return "", reply.Errorf(search.EngineUnavailable, "the endpoint has no tool %s", t.Name)
}
