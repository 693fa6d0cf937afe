package fastcrw

import (
	"context"
	"net/http"

	"seekd/search"
)

// probe sends an empty query, which is refused after the key is checked and
// before the backend is asked or a credit spent.
func probe(ctx context.Context, c search.Config) (string, error) {
	client := newClient(c)
	reply, err := client.Post(ctx, searchPath, nil, request{})
	if err != nil {
		return "", err
	}
	var body response
	if err := reply.Decode(&body); err != nil {
		return "", err
	}
	if reply.Status != http.StatusBadRequest || !body.refused() {
		return "", classify(reply, body, search.Query{})
	}
	verified := "reachable, needs no key"
	if c.Key != "" {
		verified = "reachable, key accepted"
	}

	// The empty query does not show whether search is switched off. Servers that
	// have this route do.
	var capabilities struct {
		Search struct {
			Supported *bool `json:"supported"`
		} `json:"search"`
	}
	reply, err = client.Get(ctx, "/v1/capabilities", nil)
	switch known := err == nil && reply.Decode(&capabilities) == nil && capabilities.Search.Supported != nil; {
	case !known:
		return verified, nil
	case !*capabilities.Search.Supported:
		return "", search.Errorf(search.EngineUnavailable, "%s: search is disabled; %s", client.Name, noBackend)
	}
	return verified + ", search enabled", nil
}
