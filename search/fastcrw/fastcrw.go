// Package fastcrw searches with fastCRW, self-hosted or hosted.
//
//	POST /v1/search
//	{"query": "go bbolt", "limit": 8, "lang": "en", "tbs": "qdr:w"}
//
//	{"success": true, "data": {"results": [{"url": "...", "title": "...", "snippet": "..."}]}}
package fastcrw

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"seekd/search"
	"seekd/search/internal/fetch"
	"seekd/search/internal/fit"
)

const searchPath = "/v1/search"

// Descriptor describes the engine to the daemon.
func Descriptor() search.Descriptor {
	return search.Descriptor{
		ID:       "fastcrw",
		Name:     "fastCRW",
		URL:      "http://localhost:3000",
		URLVar:   "CRW_API_URL",
		KeyVar:   "CRW_API_KEY",
		PaidKey:  true, // on the hosted service
		Rate:     10,
		Timeout:  30 * time.Second,
		MayStore: true,
		MayShare: true,
		New:      func(c search.Config) (search.Engine, error) { return engine{newClient(c)}, nil },
		Probe:    probe,
		Scrape:   scrape,
	}
}

func newClient(c search.Config) *fetch.Client {
	client := fetch.New(Descriptor(), c)
	client.IfUnreachable = "start a fastCRW server there, set CRW_API_URL to one that runs, " +
		"or use `seekd search --engine exa`, which needs no server or key"
	client.SearchPath = searchPath
	client.SendKey("Authorization", "Bearer ")
	return client
}

type engine struct{ client *fetch.Client }

type request struct {
	Query string        `json:"query"`
	Limit int           `json:"limit,omitempty"`
	Lang  string        `json:"lang,omitempty"`
	TBS   search.Period `json:"tbs,omitempty"`
}

type response struct {
	Success *bool `json:"success"`
	// Data is the list of rows on the hosted service, and an object around it on
	// a self-hosted server.
	Data     json.RawMessage `json:"data"`
	Warning  string          `json:"warning"`
	Warnings []string        `json:"warnings"`

	Error     string `json:"error"`
	Code      string `json:"errorCode"`
	SnakeCode string `json:"error_code"` // before fastCRW 0.21
}

type row struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	Snippet     string `json:"snippet"`
	Description string `json:"description"`
	Published   string `json:"publishedDate"`
}

func (e engine) Search(ctx context.Context, q search.Query) (search.Answer, error) {
	reply, err := e.client.Post(ctx, searchPath, nil, request{q.Text, q.Limit, q.Lang, q.TBS})
	if err != nil {
		return search.Answer{}, err
	}
	var body response
	if err := reply.Decode(&body); err != nil {
		return search.Answer{}, err
	}
	if !reply.OK() || body.refused() {
		return search.Answer{}, classify(reply, body, q)
	}
	answer, ok := body.answer()
	if !ok {
		return search.Answer{}, reply.Unexpected()
	}
	filters := fit.New(e.client.Name, q)
	filters.DayOrLonger() // the server takes qdr:h, but searches a day
	answer.Warnings = append(filters.Warnings, answer.Warnings...)
	return answer, nil
}

func (r response) refused() bool { return r.Success != nil && !*r.Success }

// answer reports false if the rows are in neither of their known places.
func (r response) answer() (search.Answer, bool) {
	var data struct {
		Results  []row    `json:"results"`
		Warnings []string `json:"warnings"`
	}
	var into any = &data
	if len(r.Data) > 0 && r.Data[0] == '[' {
		into = &data.Results
	}
	if fetch.Unmarshal(r.Data, into) != nil || data.Results == nil {
		return search.Answer{}, false
	}
	answer := search.Answer{Warnings: append(append(r.Warnings, data.Warnings...), r.Warning)}
	for _, row := range data.Results {
		answer.Results = append(answer.Results, search.Result{
			URL:       row.URL,
			Title:     row.Title,
			Snippet:   cmp.Or(row.Snippet, row.Description),
			Published: fetch.Date(row.Published),
		})
	}
	return answer, true
}
