package daemon

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"seekd/socket"
)

func TestRemovalAndTheTier(t *testing.T) {
	tm := newTeam(t)
	a, b := tm.join(), tm.join()
	a.want("miss", `{"query": "acme one"}`)
	b.want("miss", `{"query": "acme two"}`)
	b.want("miss", `{"query": "other"}`)
	acme := socket.Filter{Text: "ACME"}

	done, err := a.client.Remove(t.Context(), acme, nil)
	if err != nil || done.Removed != 1 || *done.SharedRemaining != 2 || !strings.Contains(fmt.Sprint(done.Warnings), "--shared") {
		t.Fatalf("got %+v and %v", done, err)
	}
	done, err = a.client.RemoveShared(t.Context(), acme, nil)
	if err != nil || *done.SharedRemoved != 2 || len(done.Warnings)+len(done.Remains) > 0 {
		t.Fatalf("got %+v and %v", done, err)
	}
	a.want("not_cached", `{"query": "acme two", "cache": "only"}`)
	if r := a.call(http.MethodPost, "/v1/cache/remove?shared=yes", `{"query": "other"}`); r.status != http.StatusBadRequest {
		t.Errorf("got %s", r.body)
	}
	if done, err = a.client.ClearShared(t.Context(), nil); err != nil || *done.SharedRemoved != 1 || len(tm.tier.under(entryPrefix)) > 0 {
		t.Errorf("got %+v and %v", done, err)
	}
}

func TestRemovalWithTheTierDown(t *testing.T) {
	tm := newTeam(t)
	w := tm.join()
	w.want("miss", anySearch)
	tm.tier.locked(func() { tm.tier.fault = func() error { return errors.New("refused") } })
	done, err := w.client.ClearShared(t.Context(), nil)
	if err != nil || done.Removed != 1 || done.SharedRemoved != nil || !strings.Contains(fmt.Sprint(done.Remains), "shared tier: refused") {
		t.Errorf("got %+v and %v", done, err)
	}
	if done, err = w.client.Clear(t.Context(), nil); err != nil || !strings.Contains(fmt.Sprint(done.Warnings), "may remain") {
		t.Errorf("got %+v and %v", done, err)
	}
}

func TestSharedRemovalNeedsATier(t *testing.T) {
	w := newWorld(t)
	w.want("miss", anySearch)
	if _, err := w.client.ClearShared(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "valkey.url") {
		t.Errorf("got %v", err)
	}
	w.want("hit", anySearch)
}
