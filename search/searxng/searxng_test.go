package searxng_test

import (
	"testing"

	"seekd/search"
	"seekd/search/searchtest"
	"seekd/search/searxng"
)

var (
	subject = searchtest.Subject{Descriptor: searxng.Descriptor(), NewServer: searchtest.NewSearXNG}
	reply   = searchtest.Reply
)

func TestConformance(t *testing.T) { subject.Conform(t) }
func BenchmarkReply(b *testing.B)  { subject.Benchmark(b) }
func FuzzReply(f *testing.F)       { subject.Fuzz(f) }

func TestNeedsAURL(t *testing.T) {
	_, err := subject.Descriptor.Open(search.Config{})
	_ = searchtest.WantError(t, err, search.EngineUnavailable, "seekd config set searxng.url", "SEARXNG_URL")
}

func TestFilters(t *testing.T) {
	subject.Filters(t, []searchtest.Filter{
		{Lang: "pt-BR", SentLang: "pt-BR", TBS: search.PastWeek, SentTBS: search.PastWeek},
		{Lang: "auto", SentLang: "auto"},
		{Lang: "all", SentLang: "all"},
		{Lang: "zh", SentLang: "zh"},
		{Lang: "zh-Hans", SentLang: "zh-CN"},
		{Lang: "zh-Hant", SentLang: "zh-TW"},
		{Lang: "es-419", SentLang: "es", Warning: "changed to es"},
		{Lang: "sr-Latn-RS", SentLang: "sr-RS", Warning: "changed to sr-RS"},
		{TBS: search.PastHour, SentTBS: search.PastDay, Warning: "widened to a day"},
	})
}

const blocked = `"unresponsive_engines":[["startpage","Suspended: CAPTCHA"],["brave","timeout"]]`

func TestRowsDespiteBlockedEngines(t *testing.T) {
	answer := subject.Answer(t, `{"results":[{"url":null},{"url":"https://a.example/","title":"A"}],"answers":["42"],`+blocked+`}`)
	searchtest.WantRows(t, answer, search.Result{URL: "https://a.example/", Title: "A"})
}

func TestFailures(t *testing.T) {
	subject.Failures(t, []searchtest.Failure{
		{Name: "blocked", Reply: reply(200, `{"results":[],`+blocked+`}`),
			Kind: search.EngineDegraded, Message: "startpage: Suspended: CAPTCHA; brave: timeout"},
		{Name: "blocked, no usable row", Reply: reply(200, `{"results":[{"url":null}],`+blocked+`}`), Kind: search.EngineDegraded},
		{Name: "bad parameter", Reply: reply(400, `{"error":"Invalid value"}`), Kind: search.InvalidRequest, Message: "400: Invalid value"},
		{Name: "password", Reply: reply(401, "<html>"), Kind: search.EngineAuth, Message: "USER:PASSWORD@HOST"},
		{Name: "JSON off", Reply: reply(403, "<title>403 Forbidden</title>"), Kind: search.EngineUnavailable, Message: "add json to search.formats"},
		{Name: "limiter", Reply: reply(429, "Too Many Requests"), Kind: search.RateLimited, Message: "pass_ip"},
		{Name: "limiter's redirect", Reply: reply(302, "", "Location", "/"), Kind: search.EngineError, Message: "not followed"},
		{Name: "server fault", Reply: reply(500, `{"error":"search error"}`), Kind: search.EngineError, Message: "500: search error"},
	})
}

func TestBangIsNotFollowed(t *testing.T) {
	elsewhere, _ := subject.Start(t)
	server, engine := subject.Start(t)
	server.Respond(reply(302, "", "Location", elsewhere.URL+"/search"))
	_, err := engine.Search(t.Context(), search.Query{Text: "bbolt !!gh", Limit: 1})
	_ = searchtest.WantError(t, err, search.InvalidRequest, `"!!gh"`, "not followed")
	if elsewhere.Calls() > 0 {
		t.Error("the redirect was followed")
	}
}
