package fastcrw

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"seekd/search"
	"seekd/search/internal/fetch"
)

// probe sends an empty query, which is refused after the key is checked and
// before the backend is asked or a credit spent.
func probe(ctx context.Context, c search.Config) (string, error) {
	client := newClient(c)
	reply, body, err := post(ctx, client, searchPath, request{})
	if err != nil {
		return "", err
	}
	if reply.Status != http.StatusBadRequest || !body.refused() {
		return "", classify(reply, body, search.Query{})
	}
	verified := "reachable, needs no key"
	if c.Key != "" {
		verified = "reachable, key accepted"
		var account struct {
			Balance *float64 `json:"balance"`
		}
		getOptional(ctx, client, "/v1/account/balance", &account)
		if account.Balance != nil {
			if *account.Balance < 1 {
				return "", search.Errorf(search.QuotaExhausted, "%s: the account is out of credits", client.Name)
			}
			verified += fmt.Sprintf(", %.0f credits left", *account.Balance)
		}
	}

	// The empty query does not show whether search is switched off.
	var capabilities struct {
		Search struct {
			Supported *bool `json:"supported"`
		} `json:"search"`
	}
	getOptional(ctx, client, "/v1/capabilities", &capabilities)
	switch supported := capabilities.Search.Supported; {
	case supported == nil:
		return verified, nil
	case !*supported:
		return "", search.Errorf(search.EngineUnavailable, "%s: search is disabled; %s", client.Name, noBackend)
	}
	return verified + ", search enabled", nil
}

// getOptional decodes the reply of a route that not every server has. Any failure
// leaves v's fields unset.
func getOptional[T any](ctx context.Context, client *fetch.Client, path string, v *T) {
	var decoded T
	reply, err := client.Get(ctx, path, nil)
	if err == nil && reply.OK() && json.Unmarshal(reply.Body, &decoded) == nil {
		*v = decoded
	}
}
