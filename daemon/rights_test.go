package daemon

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"seekd/search/searchtest"
)

func TestEveryRouteIsDescribedAndClosedByDefault(t *testing.T) {
	w := newWorld(t)
	spec, err := openAPI()
	if err != nil {
		t.Fatal(err)
	}
	everyone := []string{"/v1/search", "/v1/search/batch", "/health"}
	for _, route := range w.daemon.ownRoutes() {
		if item := spec.Paths.Value(route.Path); item == nil || item.GetOperation(route.Method) == nil {
			t.Errorf("%s %s is not in the OpenAPI file", route.Method, route.Path)
		}
		for circle, open := range map[Circle][]string{Remote: everyone, Member: append(everyone, "/v1/status")} {
			r := w.callAs(Caller{Circle: circle}, route.Method, route.Path, "{}")
			if (r.status != http.StatusForbidden) != slices.Contains(open, route.Path) {
				t.Errorf("circle %d, %s: %s", circle, route.Path, r.body)
			}
		}
	}
}

func TestRightsWithinASearch(t *testing.T) {
	w := newWorld(t, "SEEKD_SIMILAR=true")
	first, second, remote := Caller{Member, "1001"}, Caller{Member, "1002"}, Caller{Circle: Remote}
	for i, step := range []struct {
		caller          Caller
		fields, verdict string
	}{
		{first, ``, "miss"},
		{second, ``, "hit"},
		{remote, ``, "hit"},
		{first, `, "cache": "only"`, "forbidden"},
		{first, `, "similar": true`, "forbidden"},
		{first, `, "engine": "files"`, "forbidden"},
		{first, `, "engine": "private"`, "miss"},
		{first, `, "engine": "private"`, "hit"},
		{second, `, "engine": "private"`, "miss"},
		{remote, `, "engine": "private"`, "bypass"},
		{remote, `, "engine": "private", "cache": "only"`, "forbidden"},
	} {
		if r := w.callAs(step.caller, http.MethodPost, "/v1/search", `{"query": "q"`+step.fields+`}`); r.verdict() != step.verdict {
			t.Errorf("step %d: %.200s", i, r.body)
		}
	}
}

func TestStatus(t *testing.T) {
	w := newWorld(t)
	want := func(available bool, reason string) {
		t.Helper()
		if s := w.status(); s.Available != available || !strings.Contains(s.Reason, reason) || s.Version != "1.2.3" {
			t.Errorf("want %q, got %+v", reason, s)
		}
	}
	want(true, "no search has reached it yet")
	w.want("miss", `{"query": "q"}`)
	want(true, "it answered")
	w.engine.Respond(searchtest.Reply(500, `{"success": false, "error": "cannot search for my illness"}`))
	w.want("engine_error", `{"query": "my illness"}`)
	w.engine.Respond(searchtest.Reply(400, `{"success": false, "error": "too odd", "errorCode": "invalid_request"}`))
	w.want("invalid_request", `{"query": "odd"}`)
	want(false, "cannot search for my illness")
	if seen := w.callAs(Caller{Circle: Member}, http.MethodGet, "/v1/status", "").body + w.log.String(); strings.Contains(seen, "illness") {
		t.Errorf("a query is in %s", seen)
	}
	w.wantCalls(3)
	w.engine.Close()
	want(false, "nothing is listening at "+w.engine.URL)
}
