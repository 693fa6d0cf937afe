package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"seekd/search"
	"seekd/socket"
)

func (s *Server) addWebSearch() {
	addTool(s, tool{
		name: "web_search",
		description: "Search the web. Returns titles, URLs and snippets. Give query, or queries to run several at once. " +
			"Answers are cached and say their age. If rate limited, wait as long as the error says.",
		web: true,
		schema: `{"type": "object", "properties": {
			"query": {"type": "string"},
			"queries": {"type": "array", "items": {"type": "string"}, "description": "Up to 32; a URL is listed once"},
			"limit": {"type": "integer", "description": "Results per query, 1 to 20"},
			"lang": {"type": "string", "description": "Language tag, such as en or pt-BR"},
			"tbs": {"type": "string", "description": "Only pages of the past hour, day, week, month or year: qdr:h, qdr:d, qdr:w, qdr:m, qdr:y"},
			"engine": {"type": "string", "description": "An engine that search_status lists; omit for the default"},
			"refresh": {"type": "boolean", "description": "Ask the engine even if the answer is cached"},
			"allowStale": {"type": "boolean", "description": "Accept an expired answer if the engine fails"},
			"similar": {"type": "boolean", "description": "Accept the cached answer to a rewording of the query"}
		}}`,
	}, s.webSearch)
}

type searchArgs struct {
	Query      string        `json:"query"`
	Queries    []string      `json:"queries"`
	Limit      limit         `json:"limit"`
	Lang       string        `json:"lang"`
	TBS        search.Period `json:"tbs"`
	Engine     string        `json:"engine"`
	Refresh    bool          `json:"refresh"`
	AllowStale *bool         `json:"allowStale"`
	Similar    *bool         `json:"similar"`
}

// requests returns one request for each distinct query. Models that fill in
// every argument send blank ones, which count as none.
func (a searchArgs) requests(session string) ([]socket.Request, error) {
	if len(a.Queries) > socket.MaxBatchSize {
		return nil, fmt.Errorf("%d queries were given; the limit is %d", len(a.Queries), socket.MaxBatchSize)
	}
	req := socket.Request{
		Limit: int(a.Limit), Lang: a.Lang, TBS: a.TBS, Engine: a.Engine,
		Session: session, AllowStale: a.AllowStale, Similar: a.Similar,
	}
	if a.Refresh {
		req.Cache = socket.Refresh
	}
	var reqs []socket.Request
	for _, req.Query = range append([]string{a.Query}, a.Queries...) {
		if strings.TrimSpace(req.Query) != "" && !slices.ContainsFunc(reqs, func(r socket.Request) bool { return r.Query == req.Query }) {
			reqs = append(reqs, req)
		}
	}
	if len(reqs) == 0 {
		return nil, errors.New("query or queries is required and must not be blank")
	}
	return reqs, nil
}

// webSearch fails only if every query does.
func (s *Server) webSearch(ctx context.Context, args searchArgs) (string, error) {
	reqs, err := args.requests(s.session)
	if err != nil {
		return "", err
	}
	outcomes, err := s.searchAll(ctx, reqs)
	if err != nil {
		return "", err
	}
	related := s.related(ctx, reqs, outcomes)

	var p page
	p.Grow(4 << 10) // room for one answer
	answered := false
	for i, outcome := range outcomes {
		if len(reqs) > 1 {
			p.line("\n## ", quote(reqs[i].Query))
		}
		if outcome.Err != nil {
			p.failure(outcome.Err, related[i])
			continue
		}
		p.reply(outcome.Reply)
		answered = true
	}
	if !answered {
		return "", writtenError(p.String())
	}
	return p.String(), nil
}

func (s *Server) searchAll(ctx context.Context, reqs []socket.Request) ([]socket.Outcome, error) {
	if len(reqs) > 1 {
		return s.client.Batch(ctx, reqs)
	}
	reply, err := s.client.Search(ctx, reqs[0])
	if refusal, ok := errors.AsType[*socket.Error](err); ok {
		return []socket.Outcome{{Err: refusal}}, nil
	}
	return []socket.Outcome{{Reply: reply}}, err
}

// related looks up the cached searches that are related to each failed one, all
// at once, so that many failures are reported as soon as one would be.
func (s *Server) related(ctx context.Context, reqs []socket.Request, outcomes []socket.Outcome) [][]socket.Recalled {
	rows := make([][]socket.Recalled, len(reqs))
	var wg sync.WaitGroup
	for i, outcome := range outcomes {
		if outcome.Err != nil {
			wg.Go(func() { rows[i] = s.client.Related(ctx, reqs[i].Query, outcome.Err) })
		}
	}
	wg.Wait()
	return rows
}

func (p *page) reply(reply *socket.Reply) {
	rows := reply.Data.Results
	found := len(rows)
	rows = slices.DeleteFunc(rows, func(r search.Result) bool { return !p.first(r.URL) })

	var count string
	switch {
	case found == 0:
		count = " No results. Try other words or fewer filters."
	case len(rows) < found:
		count = fmt.Sprintf(" Listed above already: %d of its %d results.", found-len(rows), found)
	}
	p.line("From ", escape(reply.Engine), origin(reply.Cache), ".", count)
	for _, warning := range reply.Warnings {
		if p.first(warning) {
			p.line("Warning: ", escape(warning))
		}
	}
	for _, r := range rows {
		p.row(r, "")
	}
}

func origin(cache socket.CacheInfo) string {
	switch cache.Status {
	case socket.Hit:
		return ", cached " + ago(cache.AgeSeconds)
	case socket.Stale:
		return ", cached " + ago(cache.AgeSeconds) + " and expired"
	case socket.Similar:
		return ", cached " + ago(cache.AgeSeconds) + " for the similar query " + quote(cache.Query)
	default:
		return ""
	}
}

func (p *page) failure(err error, related []socket.Recalled) {
	p.line(describe(err))
	related = slices.DeleteFunc(related, func(r socket.Recalled) bool { return !p.first(r.URL) })
	if len(related) > 0 {
		p.line("Related cached searches (search_history finds more):")
		p.recalled(related)
	}
}
