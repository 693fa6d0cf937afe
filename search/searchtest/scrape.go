package searchtest

import (
	"net/http"
	"strings"

	"seekd/search"
)

// ServeScrapes gives a fastCRW stand-in its /v1/scrape, which answers with what
// site returns for the URL. A page with no text is reported as a script shell.
// Scrapes count as calls, and share the limit and the key with searches.
func (s *Server) ServeScrapes(site func(url string) search.Scraped) {
	s.mux.HandleFunc("POST /v1/scrape", func(w http.ResponseWriter, r *http.Request) {
		var req struct{ URL string }
		switch {
		case !s.admit():
			s.Refuse(w, http.StatusTooManyRequests, "Rate limited")
		case !hasBearer(r, s.requiredKey()):
			s.Refuse(w, http.StatusUnauthorized, "Invalid API key")
		case readJSON(r, &req) != nil || !strings.HasPrefix(req.URL, "http") || len(req.URL) > 2048:
			s.Refuse(w, http.StatusBadRequest, "Invalid request: url must be http or https")
		default:
			writeJSON(w, http.StatusOK, scrapeReply(req.URL, site(req.URL)))
		}
	})
}

func scrapeReply(url string, page search.Scraped) object {
	metadata := object{"title": page.Title, "sourceURL": url, "statusCode": max(page.Status, http.StatusOK)}
	data := object{"markdown": page.Markdown, "warnings": page.Warnings, "metadata": metadata}
	switch {
	case page.Status >= http.StatusBadRequest:
		return object{"success": false, "errorCode": "http_error", "error": http.StatusText(page.Status), "data": data}
	case page.Markdown == "":
		return object{"success": false, "errorCode": "no_usable_content", "error": "The page has no content", "data": data}
	}
	return object{"success": true, "data": data}
}
