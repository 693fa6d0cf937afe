// Package exa searches with the tool web_search_exa on Exa's public MCP
// endpoint, which needs no key.
package exa

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"seekd/search"
	"seekd/search/internal/mcptool"
)

const defaultType = "auto"

// Descriptor describes the engine to the daemon.
func Descriptor() search.Descriptor {
	return search.Descriptor{
		ID:       "exa",
		Name:     "Exa",
		URL:      "https://mcp.exa.ai/mcp",
		KeyVar:   "EXA_API_KEY",
		PaidKey:  true,
		Rate:     2, // without a key
		Timeout:  25 * time.Second,
		MayStore: true,
		MayShare: true,
		Options: []search.Option{{
			Name:           "type",
			Default:        defaultType,
			Help:           "How Exa trades quality for speed: auto, fast or instant.",
			Parse:          parseType,
			ChangesResults: true,
		}},
		New:   func(c search.Config) (search.Engine, error) { return newTool(c), nil },
		Probe: func(ctx context.Context, c search.Config) (string, error) { return newTool(c).Probe(ctx) },
	}
}

func parseType(s string) (string, error) {
	switch s = strings.ToLower(strings.TrimSpace(s)); s {
	case "auto", "fast", "instant":
		return s, nil
	}
	return "", errors.New("must be auto, fast or instant")
}

func newTool(c search.Config) *mcptool.Tool {
	tool := &mcptool.Tool{
		Client: mcptool.NewClient(Descriptor(), c),
		Name:   "web_search_exa",
		Domain: "exa.ai",
		Arguments: func(q search.Query) any {
			return map[string]any{"query": q.Text, "objective": q.Text, "numResults": q.Limit}
		},
		Read: read,
	}
	tool.Client.SendKey("X-Api-Key", "")
	if kind := c.Options["type"]; kind != "" && kind != defaultType {
		tool.Params = url.Values{"defaultSearchType": {kind}}
	}
	return tool
}
