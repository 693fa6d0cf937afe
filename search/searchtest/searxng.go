package searchtest

import (
	"net/http"
	"regexp"
	"sync"

	"seekd/search"
)

// NewSearXNG starts a stand-in for a SearXNG that has JSON switched on. It takes
// no key. SearXNG has no count, so every query asks for [search.MaxLimit] rows.
func NewSearXNG() *Server {
	return newServer("GET /search", dialect{parseSearXNG, writeSearXNG, refuseSearXNG})
}

var searXNGLang = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(auto|[a-z]{2,3}(-[a-zA-Z]{2})?)$`)
})

func parseSearXNG(r *http.Request, _ string) (search.Query, *refusal) {
	params := r.URL.Query()
	tbs, knownPeriod := period(params.Get("time_range"), "day", "week", "month", "year")
	switch {
	case params.Get("format") != "json":
		return refusef(http.StatusForbidden, "This stand-in serves only JSON")
	case params.Get("q") == "":
		return refusef(http.StatusBadRequest, "No query")
	case params.Has("language") && !searXNGLang().MatchString(params.Get("language")):
		return refusef(http.StatusBadRequest, "Invalid value for parameter language")
	case !knownPeriod:
		return refusef(http.StatusBadRequest, "Invalid value for parameter time_range")
	}
	return search.Query{Text: params.Get("q"), Limit: search.MaxLimit, Lang: params.Get("language"), TBS: tbs}, nil
}

func writeSearXNG(w http.ResponseWriter, rows search.Results) {
	writeJSON(w, http.StatusOK, object{"unresponsive_engines": []any{}, "results": objects(rows, func(r search.Result) object {
		return object{
			"url": r.URL, "title": r.Title, "content": r.Snippet, "engines": []string{"stand-in"},
			"publishedDate": date(r.Published, zoneless),
		}
	})})
}

func refuseSearXNG(w http.ResponseWriter, status int, text string) {
	if status == http.StatusForbidden || status == http.StatusTooManyRequests {
		http.Error(w, text, status)
		return
	}
	writeJSON(w, status, object{"error": text})
}
