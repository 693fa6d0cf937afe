package searchtest

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"seekd/search"
)

// NewFastCRW starts a stand-in for a self-hosted fastCRW. It needs no key and
// has no rate limit until told otherwise.
func NewFastCRW() *Server {
	s := newServer("POST /v1/search", dialect{parseFastCRW, WriteRows, refuseFastCRW})
	s.mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{"status": "ok", "version": "stand-in", "active_crawl_jobs": 0})
	})
	s.serveKeyed("GET /v1/capabilities", object{"search": object{"supported": true}})
	return s
}

// serveKeyed answers route with body, to callers that have the Bearer key.
func (s *Server) serveKeyed(route string, body object) {
	s.mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		if !hasBearer(r, s.requiredKey()) {
			s.Refuse(w, http.StatusUnauthorized, "Invalid API key")
			return
		}
		writeJSON(w, http.StatusOK, body)
	})
}

// WriteRows sends rows as fastCRW's successful reply.
func WriteRows(w http.ResponseWriter, rows search.Results) {
	writeJSON(w, http.StatusOK, object{"success": true, "data": object{"results": rows}})
}

// RateLimited returns a responder that sends fastCRW's 429. With a retryAfter of
// 0 it has no Retry-After header, as on a self-hosted server.
func RateLimited(retryAfter time.Duration) Responder {
	return func(w http.ResponseWriter, _ *http.Request, _ search.Query) {
		if retryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int((retryAfter+time.Second-1)/time.Second)))
		}
		refuseFastCRW(w, http.StatusTooManyRequests, "Rate limited")
	}
}

func refuseFastCRW(w http.ResponseWriter, status int, text string) {
	body := object{"success": false, "error": text}
	switch status {
	case http.StatusBadRequest:
		body["errorCode"] = "invalid_request"
	case http.StatusTooManyRequests:
		body["errorCode"] = "rate_limited"
	}
	writeJSON(w, status, body)
}

var fastCRWLang = regexp.MustCompile(`^(|auto|all|[a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*)$`)

func parseFastCRW(r *http.Request, key string) (search.Query, *refusal) {
	req := struct {
		Query, Lang string
		Limit       int
		TBS         *search.Period
	}{Limit: 5}
	err := readJSON(r, &req)
	switch length := utf8.RuneCountInString(req.Query); {
	case !hasBearer(r, key):
		return refusef(http.StatusUnauthorized, "Invalid API key")
	case err != nil:
		return refusef(http.StatusBadRequest, "Invalid request: %v", err)
	case length == 0:
		return refusef(http.StatusBadRequest, "Invalid request: query is required")
	case length > 2000:
		return refusef(http.StatusBadRequest, "Invalid request: query has %d characters, over 2000", length)
	case req.Limit < 1 || req.Limit > 20:
		return refusef(http.StatusBadRequest, "Invalid request: limit must be 1 to 20")
	case len(req.Lang) > 35 || !fastCRWLang.MatchString(req.Lang):
		return refusef(http.StatusBadRequest, "Invalid request: lang is not a language tag")
	case req.Lang != "" && !searXNGLang.MatchString(req.Lang):
		return refusef(http.StatusBadGateway, "HTTP request failed: Search backend returned HTTP 400")
	case req.TBS == nil:
		req.TBS = new(search.Period)
	case !slices.Contains([]search.Period{"qdr:h", "qdr:d", "qdr:w", "qdr:m", "qdr:y"}, *req.TBS):
		return refusef(http.StatusBadRequest, "Invalid request: unknown tbs %q", *req.TBS)
	}
	text := withoutCommands(fastCRWFiller.ReplaceAllString(req.Query, "$1"))
	return withSiteOperators(search.Query{Text: text, Limit: req.Limit, Lang: req.Lang, TBS: *req.TBS}), nil
}

// fastCRWFiller matches the queries whose first word fastCRW removes.
var fastCRWFiller = regexp.MustCompile(`(?i)^\s*(?:top|best|good|greatest|finest|cheapest)\s+([^\s":]+\s+[^\s":][^":]*)$`)
