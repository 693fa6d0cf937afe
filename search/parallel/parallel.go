// Package parallel searches with the tool web_search on Parallel's public MCP
// endpoint, which needs no key. Parallel's terms forbid passing one customer's
// results to another, so its descriptor says that they may not be shared.
package parallel

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"time"

	"seekd/search"
	"seekd/search/internal/fetch"
	"seekd/search/internal/fit"
	"seekd/search/internal/mcptool"
)

const maxQueryLength = 200

// Descriptor describes the engine to the daemon.
func Descriptor() search.Descriptor {
	return search.Descriptor{
		ID:       "parallel",
		Name:     "Parallel",
		URL:      "https://search.parallel.ai/mcp",
		KeyVar:   "PARALLEL_API_KEY",
		PaidKey:  true,
		Rate:     10, // with a key; the rate without one is not published
		Timeout:  25 * time.Second,
		MayStore: true,
		New:      func(c search.Config) (search.Engine, error) { return newEngine(c), nil },
		Probe:    func(ctx context.Context, c search.Config) (string, error) { return newEngine(c).tool.Probe(ctx) },
	}
}

type engine struct{ tool *mcptool.Tool }

func newEngine(c search.Config) engine {
	session := sessionID()
	tool := &mcptool.Tool{
		Client: mcptool.NewClient(Descriptor(), c),
		Name:   "web_search",
		Domain: "parallel.ai",
		Arguments: func(q search.Query) any {
			return map[string]any{"objective": q.Text, "search_queries": []string{q.Text}, "session_id": session}
		},
		Read: read,
	}
	tool.Client.SendKey("Authorization", "Bearer ")
	return engine{tool}
}

// sessionID is one value for this account on this machine. Parallel counts its
// free allowance by session, so a value that changed with each caller or each
// start would dodge the limit.
func sessionID() string {
	host, _ := os.Hostname() // without one the value is still stable
	sum := sha256.Sum256(fmt.Appendf(nil, "seekd %s %d", host, os.Getuid()))
	return fmt.Sprintf("seekd-%x", sum[:16])
}

func (e engine) Search(ctx context.Context, q search.Query) (search.Answer, error) {
	if err := fit.New(e.tool.Client.Name, q).MaxLength(maxQueryLength); err != nil {
		return search.Answer{}, err
	}
	return e.tool.Search(ctx, q)
}

// read takes the structured result, or else the same JSON from the text.
func read(result mcptool.Result) (search.Answer, bool) {
	if answer, ok := parse(result.Structured); ok {
		return answer, true
	}
	return parse([]byte(result.Text("\n")))
}

func parse(data []byte) (search.Answer, bool) {
	var payload struct {
		Results []struct {
			URL       string   `json:"url"`
			Title     string   `json:"title"`
			Published string   `json:"publish_date"`
			Excerpts  []string `json:"excerpts"`
		} `json:"results"`
		Warnings []struct {
			Message string `json:"message"`
		} `json:"warnings"`
	}
	if fetch.Unmarshal(data, &payload) != nil || payload.Results == nil {
		return search.Answer{}, false
	}
	var answer search.Answer
	for _, row := range payload.Results {
		answer.Results = append(answer.Results, search.Result{
			URL: row.URL, Title: row.Title, Snippet: strings.Join(row.Excerpts, " … "), Published: fetch.Date(row.Published),
		})
	}
	for _, warning := range payload.Warnings {
		answer.Warnings = append(answer.Warnings, warning.Message)
	}
	return answer, true
}
