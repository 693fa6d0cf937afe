package searchtest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"seekd/search"
)

// NewFastCRW starts a stand-in for a self-hosted fastCRW. It needs no key and
// has no rate limit until told otherwise.
func NewFastCRW() *Server {
	s := newServer("POST /v1/search", dialect{acceptFastCRW, WriteRows, RateLimited(0)})
	s.mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{"status": "ok", "version": "stand-in", "active_crawl_jobs": 0})
	})
	s.mux.HandleFunc("GET /v1/capabilities", func(w http.ResponseWriter, r *http.Request) {
		if authorizeFastCRW(w, r, s.requiredKey()) {
			writeJSON(w, http.StatusOK, object{"search": object{"supported": true}})
		}
	})
	return s
}

// WriteRows sends rows as fastCRW's successful reply.
func WriteRows(w http.ResponseWriter, rows search.Results) {
	writeJSON(w, http.StatusOK, object{"success": true, "data": object{"results": rows}})
}

// RateLimited returns a responder that sends fastCRW's 429. With a retryAfter of
// 0 it has no Retry-After header, as on a self-hosted server.
func RateLimited(retryAfter time.Duration) Responder {
	return func(w http.ResponseWriter, _ *http.Request, _ search.Query) {
		setRetryAfter(w, retryAfter)
		writeJSON(w, http.StatusTooManyRequests, object{"success": false, "error": "Rate limited", "errorCode": "rate_limited"})
	}
}

func authorizeFastCRW(w http.ResponseWriter, r *http.Request, key string) bool {
	ok := hasBearer(r, key)
	if !ok {
		writeJSON(w, http.StatusUnauthorized, object{"success": false, "error": "Invalid API key"})
	}
	return ok
}

func acceptFastCRW(w http.ResponseWriter, r *http.Request, key string) (search.Query, bool) {
	if !authorizeFastCRW(w, r, key) {
		return search.Query{}, false
	}
	q, fault := parseFastCRW(r)
	if fault != "" {
		writeJSON(w, http.StatusBadRequest, object{"success": false, "error": "Invalid request: " + fault, "errorCode": "invalid_request"})
	}
	return q, fault == ""
}

var fastCRWLang = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(|auto|all|[a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*)$`)
})

func parseFastCRW(r *http.Request) (q search.Query, fault string) {
	req := struct {
		Query, Lang string
		Limit       int
		TBS         *search.Period
	}{Limit: 5}
	if err := readJSON(r, &req); err != nil {
		return q, err.Error()
	}
	q = search.Query{Text: req.Query, Limit: req.Limit, Lang: req.Lang}
	if req.TBS != nil {
		q.TBS = *req.TBS
	}
	switch length := utf8.RuneCountInString(q.Text); {
	case length == 0:
		fault = "query is required"
	case length > 2000:
		fault = fmt.Sprintf("query length %d exceeds maximum of 2000 characters", length)
	case q.Limit < 1 || q.Limit > 20:
		fault = "limit must be between 1 and 20"
	case len(q.Lang) > 35 || !fastCRWLang().MatchString(q.Lang):
		fault = "lang is not a language tag"
	case req.TBS != nil && !slices.Contains([]search.Period{"qdr:h", "qdr:d", "qdr:w", "qdr:m", "qdr:y"}, q.TBS):
		fault = fmt.Sprintf("tbs: unknown variant `%s`", q.TBS)
	}
	return q, fault
}
