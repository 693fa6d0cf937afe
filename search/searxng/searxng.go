// Package searxng searches with a SearXNG instance that has JSON switched on.
//
//	GET /search?q=go+bbolt&format=json&language=en&time_range=week
//
//	{"results": [{"url": "...", "title": "...", "content": "..."}], "unresponsive_engines": []}
package searxng

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/language"

	"seekd/search"
	"seekd/search/internal/fetch"
	"seekd/search/internal/fit"
)

const searchPath = "/search"

// Descriptor describes the engine to the daemon.
func Descriptor() search.Descriptor {
	return search.Descriptor{
		ID:       "searxng",
		Name:     "SearXNG",
		URLVar:   "SEARXNG_URL",
		Timeout:  30 * time.Second,
		MayStore: true,
		MayShare: true,
		New:      func(c search.Config) (search.Engine, error) { return newEngine(c) },
		Probe:    probe,
	}
}

type engine struct{ client *fetch.Client }

func newEngine(c search.Config) (engine, error) {
	if c.URL == "" {
		return engine{}, search.Errorf(search.EngineUnavailable,
			"SearXNG has no URL; set one with `seekd config set searxng.url URL` or in SEARXNG_URL")
	}
	client := fetch.New(Descriptor(), c)
	client.SearchPath = searchPath
	client.IfUnreachable = "start SearXNG there, or set SEARXNG_URL to one that runs"
	client.IfKeyRefused = "if it is behind a password, put that in its URL: https://USER:PASSWORD@HOST"
	return engine{client}, nil
}

type response struct {
	Results []struct {
		URL       string `json:"url"`
		Title     string `json:"title"`
		Content   string `json:"content"`
		Published string `json:"publishedDate"`
	} `json:"results"`
	// Unresponsive has a name and a reason for each of the instance's own engines
	// that failed. The reasons are translated, so they are only shown.
	Unresponsive [][]string `json:"unresponsive_engines"`
	Error        string     `json:"error"`
}

func (e engine) Search(ctx context.Context, q search.Query) (search.Answer, error) {
	fitted := fit.New(e.client.Name, q)
	reply, err := e.client.Get(ctx, searchPath, parameters(q, fitted))
	if err != nil {
		return search.Answer{}, explainBang(err, q)
	}
	var body response
	if !reply.OK() || reply.Decode(&body) != nil || body.Results == nil {
		return search.Answer{}, classify(reply)
	}
	answer := search.Answer{Warnings: fitted.Warnings}
	for _, row := range body.Results {
		answer.Results = append(answer.Results, search.Result{
			URL: row.URL, Title: row.Title, Snippet: row.Content, Published: fetch.Date(row.Published),
		})
	}
	if len(body.Unresponsive) > 0 && len(answer.Results.Clean(1)) == 0 {
		return search.Answer{}, degraded(reply, body.Unresponsive)
	}
	return answer, nil
}

func parameters(q search.Query, fitted *fit.Query) url.Values {
	params := url.Values{"q": {q.Text}, "format": {"json"}}
	if q.Lang == "auto" || q.Lang == "all" {
		params.Set("language", q.Lang)
	} else if lang := fitted.Lang(languageCode); lang != "" {
		params.Set("language", lang)
	}
	if period := fitted.DayOrLonger(); period != "" {
		params.Set("time_range", period)
	}
	return params
}

// languageCode gives a language with at most a country: SearXNG refuses scripts
// and regions such as 419.
func languageCode(tag language.Tag) (code string, exact bool) {
	base, whole := fit.Base(tag)
	_, _, region := tag.Raw()
	switch {
	case region.IsCountry():
		code = base + "-" + region.String()
		return code, code == tag.String() || base == "zh"
	case base == "zh" && !whole && fit.Traditional(tag):
		return "zh-TW", true
	case base == "zh" && !whole:
		return "zh-CN", true
	}
	return base, whole
}

// probe sends no query. An instance refuses that in JSON only if JSON is on, and
// asks none of its engines.
func probe(ctx context.Context, c search.Config) (string, error) {
	e, err := newEngine(c)
	if err != nil {
		return "", err
	}
	reply, err := e.client.Get(ctx, searchPath, url.Values{"format": {"json"}})
	if err != nil {
		return "", err
	}
	var body response
	if reply.Status != http.StatusBadRequest || reply.Decode(&body) != nil || body.Error == "" {
		return "", classify(reply)
	}
	return "reachable, JSON enabled", nil
}

// classify explains a reply that is not an answer.
func classify(reply *fetch.Reply) *search.Error {
	switch reply.Status {
	case http.StatusForbidden:
		return reply.Errorf(search.EngineUnavailable,
			"JSON output is switched off; add json to search.formats in its settings.yml and restart it")
	case http.StatusTooManyRequests:
		return reply.Errorf(search.RateLimited, "too many requests; on your own instance set server.limiter "+
			"to false in settings.yml, or add this machine to pass_ip in limiter.toml")
	}
	var body response
	switch {
	case reply.Decode(&body) != nil:
		return reply.NotJSON(reply.Kind())
	case body.Error == "":
		return reply.Unexpected()
	}
	return reply.Failure(reply.Kind(), "", body.Error)
}

func degraded(reply *fetch.Reply, unresponsive [][]string) *search.Error {
	failures := make([]string, len(unresponsive))
	for i, failure := range unresponsive {
		failures[i] = strings.Join(failure, ": ")
	}
	return reply.Errorf(search.EngineDegraded,
		"no rows came back and some of its engines are failing (%s)", strings.Join(failures, "; "))
}

// explainBang puts the blame for a redirect on the query, if it has a !!bang.
func explainBang(err error, q search.Query) error {
	if search.Classify(err, "").Status != http.StatusFound {
		return err
	}
	for word := range strings.FieldsSeq(q.Text) {
		if strings.HasPrefix(word, "!!") {
			return &search.Error{
				Kind: search.InvalidRequest, Status: http.StatusFound,
				Message: "SearXNG took " + search.Quote(word) + " for a bang and redirected to another site, " +
					"which is not followed; remove it or put it in double quotes",
			}
		}
	}
	return err
}
