package mcp

import (
	"context"

	"seekd/socket"
)

func (s *Server) addSearchHistory() {
	addTool(s, tool{
		name: "search_history",
		description: "Search what earlier web searches found, in this session or any other. " +
			"Instant, offline and never rate limited. Each result has the query that found it and its age.",
		schema: `{"type": "object", "required": ["query"], "properties": {
			"query": {"type": "string", "description": "Words to find in earlier queries, titles, snippets and URLs"},
			"limit": {"type": "integer", "description": "Results, 1 to 20"}
		}}`,
	}, s.searchHistory)
}

type historyArgs struct {
	Query string `json:"query"`
	Limit limit  `json:"limit"`
}

func (s *Server) searchHistory(ctx context.Context, args historyArgs) (string, error) {
	reply, err := s.client.Recall(ctx, socket.RecallRequest{Query: args.Query, Limit: int(args.Limit)})
	if err != nil {
		return "", err
	}
	if len(reply.Data.Results) == 0 {
		return "No earlier search found anything with these words. Use web_search.", nil
	}
	var p page
	p.recalled(reply.Data.Results)
	return p.String(), nil
}

func (p *page) recalled(rows []socket.Recalled) {
	for _, r := range rows {
		p.row(r.Result, " (from "+quote(r.Query)+", "+ago(r.AgeSeconds)+")")
	}
}
