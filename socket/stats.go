package socket

import (
	"context"
	"net/http"
	"time"
)

// StatsDays is how many days of counts the daemon keeps.
const StatsDays = 90

// Stats is the reply to GET /v1/stats.
type Stats struct {
	// Since is when the first search was counted; zero if none has been.
	Since time.Time `json:"since,omitzero"`
	Total Counts    `json:"total"`
	// Pages counts reads as Total counts searches. Its calls are those to sites.
	Pages Counts `json:"pages"`
	// Engines has the engines that were asked for anything, by ID.
	Engines map[string]Counts `json:"engines"`
	// Days are the last [StatsDays] in the daemon's time zone, ending with today.
	Days  []Day        `json:"days"`
	Cache CacheSummary `json:"cache"`
	ActivitySums
}

// A Day is the counts of all engines on one date.
type Day struct {
	Date string `json:"date"` // as 2006-01-02
	Counts
}

// Counts say how searches ended, and what became of the calls to an engine.
type Counts struct {
	// Each search is in one of these: its [CacheStatus], or Failed.
	Hits     int64 `json:"hits"`
	Similar  int64 `json:"similar"`
	Shared   int64 `json:"shared"`
	Stale    int64 `json:"stale"`
	Misses   int64 `json:"misses"`
	Bypassed int64 `json:"bypassed"`
	Failed   int64 `json:"failed"`
	// Revalidated is for reads alone.
	Revalidated int64 `json:"revalidated,omitempty"`

	// Each call is in UpstreamCalls, and if it failed in one of the next two.
	UpstreamCalls       int64 `json:"upstreamCalls"`
	UpstreamRateLimited int64 `json:"upstreamRateLimited"`
	UpstreamErrors      int64 `json:"upstreamErrors"`
	// LocalRateLimited are calls that were not sent, for a hold-off or a long queue.
	LocalRateLimited int64   `json:"localRateLimited"`
	UpstreamSeconds  float64 `json:"upstreamSeconds"`

	// SavedCalls is Hits, Similar and Shared together. SavedSeconds is what the
	// engine took to give the answers that Hits and Similar used again.
	SavedCalls   int64   `json:"savedCalls"`
	SavedSeconds float64 `json:"savedSeconds"`
}

// Searches returns how many searches there were, however they ended.
func (c Counts) Searches() int64 {
	return c.Hits + c.Similar + c.Shared + c.Stale + c.Misses + c.Bypassed + c.Failed + c.Revalidated
}

// Stats says what the daemon has done and saved.
func (c *Client) Stats(ctx context.Context) (*Stats, error) {
	return call[Stats](ctx, c, http.MethodGet, "/v1/stats", nil)
}
