package socket

import (
	"context"
	"errors"
	"net/http"
	"time"

	"seekd/search"
)

// Bounds on [Client.Related], which must not hold up the report of a failure.
const (
	maxRelated     = 3
	relatedTimeout = time.Second
)

// A RecallRequest is the body of POST /v1/recall.
type RecallRequest struct {
	Query string `json:"query"`
	// Limit is the number of rows wanted, with the default and bounds of a search.
	Limit int `json:"limit,omitempty"`
	// OnePerSearch gives only the best row of each cached query, and no passages.
	OnePerSearch bool `json:"onePerSearch,omitempty"`
	// SnippetLength, in code points, cuts each snippet around the query's words.
	SnippetLength int `json:"snippetLength,omitempty"`
	// With Agent set, pages that were read from private addresses are left out.
	Origin
}

// A RecallReply holds what the cache knows about some words. It can be read as
// a [Reply] too: its rows have all the fields of a search's.
type RecallReply struct {
	Success bool `json:"success"`
	Data    struct {
		Results []Recalled `json:"results"` // best first, one for each URL
		// Passages are from pages that were read: best first, one for each page.
		Passages []Passage `json:"passages,omitempty"`
	} `json:"data"`
	Warnings []string `json:"warnings,omitempty"`
}

// Recalled is a cached row and the search that found it.
type Recalled struct {
	search.Result
	Description string `json:"description"` // the snippet again, as in a search
	Position    int    `json:"position"`

	// Query is [search.Plain] text. Sent with the next six fields and [Only], it
	// gives the whole of that search's answer.
	Query        string        `json:"query"`
	Sites        []string      `json:"sites,omitempty"`
	ExcludeSites []string      `json:"excludeSites,omitempty"`
	Engine       string        `json:"engine"`
	Limit        int           `json:"limit"`
	Lang         string        `json:"lang,omitempty"`
	TBS          search.Period `json:"tbs,omitempty"`

	FetchedAt  time.Time `json:"fetchedAt"`
	AgeSeconds int64     `json:"ageSeconds"`
}

// A Passage is a part of a cached page.
type Passage struct {
	URL      string `json:"url"`
	Title    string `json:"title"`
	Heading  string `json:"heading,omitempty"` // of the section that it is in
	Markdown string `json:"markdown"`

	FetchedAt  time.Time `json:"fetchedAt"`
	AgeSeconds int64     `json:"ageSeconds"`
}

// Recall searches the cache, expired entries included. It never asks an engine.
func (c *Client) Recall(ctx context.Context, req RecallRequest) (*RecallReply, error) {
	return call[RecallReply](ctx, c, http.MethodPost, "/v1/recall", req)
}

// Related gives a caller whose search for query ended in failure somewhere to
// go: the best row from each of up to three related cached searches. It returns
// none if the request itself was at fault, or if recall fails in its turn.
func (c *Client) Related(ctx context.Context, query string, failure error) []Recalled {
	if e, ok := errors.AsType[*Error](failure); !ok || !e.unanswered() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, relatedTimeout)
	defer cancel()
	reply, err := c.Recall(ctx, RecallRequest{Query: query, Limit: maxRelated, OnePerSearch: true})
	if err != nil {
		return nil
	}
	return reply.Data.Results
}

// unanswered reports whether the request was sound and the engine did not answer it.
func (e *Error) unanswered() bool {
	switch e.Code {
	case search.RateLimited, search.QuotaExhausted, search.EngineAuth, search.EngineUnreachable, search.EngineError,
		search.BadResponse, search.EngineUnavailable, search.EngineDegraded, search.Timeout,
		search.BudgetExhausted, search.NotCached:
		return true
	default:
		return false
	}
}
