package mcp

import (
	"context"
	"fmt"
	"strings"
)

func (s *Server) addSearchStatus() {
	addTool(s, tool{
		name:        "search_status",
		description: "Say whether web search is available, which engines can be used, and how long a rate limit lasts.",
		schema:      `{"type": "object", "properties": {}}`,
	}, s.searchStatus)
}

func (s *Server) searchStatus(ctx context.Context, _ struct{}) (string, error) {
	status, err := s.client.Status(ctx)
	if err != nil {
		return "", err
	}
	if s.client.Remote != nil {
		return "Search is available: " + escape(status.Reason) + ".", nil
	}
	s.offerTools(status)

	var p page
	p.line("Search is ", availability(status.Available), ". Default engine: ", escape(status.Engine),
		" (", escape(status.Reason), ").")
	p.line(fmt.Sprintf("Cached searches: %d.", status.Cache.Entries))
	var unset []string
	for _, e := range status.Engines {
		switch {
		case !e.Configured:
			unset = append(unset, e.ID)
		case e.RetryAfterSeconds > 0:
			p.line("Engine ", escape(e.ID), fmt.Sprintf(": rate limited, retry in %d s.", e.RetryAfterSeconds))
		case e.Available:
			p.line("Engine ", escape(e.ID), ": available.")
		default:
			p.line("Engine ", escape(e.ID), ": not available (", escape(e.Reason), ").")
		}
	}
	if len(unset) > 0 {
		p.line("Not set up: ", escape(strings.Join(unset, ", ")), ".")
	}
	for _, note := range status.Notes {
		p.line("Note: ", escape(note))
	}
	return p.String(), nil
}

func availability(available bool) string {
	if available {
		return "available"
	}
	return "not available"
}
