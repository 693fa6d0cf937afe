package api_test

import (
	"net/http"
	"testing"
	"time"

	"seekd/daemon/internal/testbed"
	"seekd/socket"
)

func TestActivityFollowsTodaysSettings(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	w.Want("miss", `{"query": "old"}`)
	w.Move(48 * time.Hour)
	w.Want("miss", `{"query": "about zanzibar", "client": "zanzibar-bot"}`)
	w.Set("cache.keep", "1d", "block_words", "zanzibar")

	const withheld = "[withheld: a blocked word]"
	lines := testbed.LinesOf[socket.Activity](t, w.Call(http.MethodPost, "/v1/activity", `{"since": 1e9}`))
	if len(lines) != 1 || lines[0].Query != withheld {
		t.Errorf("%+v", lines)
	}
	if clients := w.Stats().Clients; len(clients) != 1 || clients[0].Client != withheld {
		t.Errorf("%+v", clients)
	}
	for _, body := range []string{`{"since": -1}`, `{"since": "1h"}`, `{"project": "app"}`} {
		if r := w.Call(http.MethodPost, "/v1/activity", body); r.StatusOrCode() != "invalid_request" {
			t.Errorf("%s: %s", body, r.Body)
		}
	}
}
