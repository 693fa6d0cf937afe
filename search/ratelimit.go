package search

import (
	"errors"
	"net/http"
)

// IsRateLimit reports whether err is a 429, whatever reason the server gave for it.
func IsRateLimit(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.Kind == RateLimited || e.Status == http.StatusTooManyRequests)
}
