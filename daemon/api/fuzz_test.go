package api_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"seekd/daemon/api"
	"seekd/daemon/caller"
	"seekd/daemon/internal/testbed"
	"seekd/socket"
)

// fuzzRoutes posts any body to the given routes. Each reply must fit the OpenAPI
// file, blame the request if it is an error, and hold no escape character.
func fuzzRoutes(f *testing.F, paths []string, bodies ...string) {
	for i := range paths {
		for _, body := range bodies {
			f.Add(uint8(i), body)
		}
	}
	w := testbed.New(f, "SEEKD_FASTCRW_RATE=0", "SEEKD_CACHE_MAX_SIZE=1MiB")
	f.Fuzz(func(t *testing.T, route uint8, body string) {
		w.T = t
		r := w.CallAs(caller.Identity{UID: "1000"}, http.MethodPost, paths[int(route)%len(paths)], body)
		if r.Status >= http.StatusInternalServerError || strings.ContainsAny(r.Body, "\x1b\u009b") {
			t.Errorf("%d %q", r.Status, r.Body)
		}
	})
	w.T = f
}

func FuzzSearch(f *testing.F) {
	fuzzRoutes(f, []string{"/v1/search", "/v1/search/batch", "/v1/recall"},
		`{"query":"a\u001b b","limit":3,"lang":"pt_br","tbs":"qdr:d","engine":"private","session":"s","cache":"refresh"}`,
		`{"query":"b a","maxAge":1e3,"allowStale":true,"similar":true,"sources":[],"other":null}`,
		`{"requests":[{"query":"a"},{"query":"a","cache":"only"},5]}`)
}

func FuzzFilter(f *testing.F) {
	fuzzRoutes(f, []string{"/v1/cache/list", "/v1/cache/export", "/v1/cache/remove"},
		`{"ids":["0123456789ab"],"query":"a","text":"b","engine":"fastcrw","olderThan":1,"newerThan":1e9}`, `{"limit":1,"results":true}`)
}

func FuzzImport(f *testing.F) {
	fuzzRoutes(f, []string{"/v1/cache/import"}, "\xff\xfe{\x00}\x00\n\x00",
		`{"engine":"fastcrw","query":"a","limit":2,"source":"0f","owner":"7","fetchedAt":"`+time.Now().Format(time.RFC3339)+
			`","tookSeconds":1,"warnings":["w"],"results":[{"url":"https://example.org","title":"t"}]}`+"\r\n\n[]")
}

func FuzzVariablesHeader(f *testing.F) {
	f.Add("SEEKD_LIMIT=3&SEEKD_LANG=en&SEEKD_CACHE_TTL=1d&CRW_API_KEY=0123&SEEKD_ENGINE=private")
	w := testbed.New(f)
	f.Fuzz(func(t *testing.T, header string) {
		w.T = t
		req := httptest.NewRequestWithContext(api.WithIdentity(t.Context(), caller.Identity{}),
			http.MethodPost, "/v1/search", strings.NewReader(`{"query": "q", "cache": "only"}`))
		req.Header.Set(socket.VariablesHeader, header)
		reply := httptest.NewRecorder()
		w.Handler.ServeHTTP(reply, req)
		if r := w.Checked(req, reply.Result()); r.Status/100 != 4 {
			t.Errorf("%d %s", r.Status, r.Body)
		}
	})
	w.T = f
}
