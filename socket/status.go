package socket

import (
	"time"

	"seekd/search"
)

// Health is the reply to GET /health: who the daemon is, not whether its
// engines work.
type Health struct {
	Status  string `json:"status"` // always "ok"
	Version string `json:"version"`
	// Built tells two builds of one version apart.
	Built time.Time `json:"built,omitzero"`
	PID   int       `json:"pid"`
	Mode  Mode      `json:"mode"`
	// Busy says that a job that may take long, such as a miss or an export, is under way.
	Busy bool `json:"busy,omitempty"`
}

// A Mode is how a daemon came to run.
type Mode string

// The modes.
const (
	Foreground    Mode = "foreground"   // someone ran seekd serve
	SelfStarted   Mode = "self-started" // a client started it; it leaves when idle
	UserService   Mode = "user-service"
	SystemService Mode = "system-service"
)

// Status is the reply to GET /v1/status.
type Status struct {
	// Available says whether a search that names no engine can be expected to
	// work, Engine which engine it goes to, and Reason why, in one line.
	Available bool   `json:"available"`
	Engine    string `json:"engine"`
	Reason    string `json:"reason"`

	Version string         `json:"version"`
	PID     int            `json:"pid"`
	Mode    Mode           `json:"mode"`
	Socket  string         `json:"socket"`
	Config  string         `json:"config"` // the path of config.toml
	Engines []EngineStatus `json:"engines"`
	Cache   CacheSummary   `json:"cache"`
	// Read says whether this caller may read pages.
	Read bool `json:"read"`
	// TCP is the URL of the TCP listener, if one is open.
	TCP string `json:"tcp,omitempty"`
	// Tier is the shared tier, if valkey.url names one.
	Tier *TierStatus `json:"tier,omitempty"`
	// Notes are things amiss that do not stop searches.
	Notes []string `json:"notes,omitempty"`
}

// An EngineStatus is what the daemon knows about one engine.
type EngineStatus struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
	// Configured engines have the settings that they need. Available ones are
	// also not held off, and did not fail when last contacted.
	Configured bool   `json:"configured"`
	Available  bool   `json:"available"`
	Reason     string `json:"reason"`
	// Failure is the kind of error that makes it unavailable, if one does.
	Failure search.Kind `json:"failure,omitempty"`
	// Offered says that a model may use it: it is the default engine, or the user
	// has set it up or listed it in the setting engines.
	Offered bool `json:"offered"`
	// Budgets are the user's limits on its calls.
	Budgets []Budget `json:"budgets,omitempty"`
	// Remaining is how many calls the engine itself last reported as left.
	Remaining *int `json:"remaining,omitempty"`
	// Stored says whether its answers are kept on disk.
	Stored            bool `json:"stored"`
	RetryAfterSeconds int  `json:"retryAfterSeconds,omitempty"`
	// Rate, in searches a second, and Concurrency are its pace. 0 is no bound.
	Rate        float64 `json:"rate"`
	Concurrency int     `json:"concurrency"`
}

// A Budget is one of the user's limits on the calls to an engine.
type Budget struct {
	Period   string    `json:"period"` // "day" or "month"
	Limit    int       `json:"limit"`
	Used     int       `json:"used"`
	ResetsAt time.Time `json:"resetsAt"`
}

// A TierStatus is the state of the cache that a team's daemons share.
type TierStatus struct {
	URL       string `json:"url"` // without its password
	Available bool   `json:"available"`
	Reason    string `json:"reason,omitempty"` // why it is not
	// Engines are those in use whose answers go there.
	Engines []string `json:"engines"`
	// Hits counts the answers taken from it since the daemon joined.
	Hits int64 `json:"hits"`
}

// A CacheSummary is the size of the cache.
type CacheSummary struct {
	Path     string `json:"path"`
	Entries  int    `json:"entries"`
	Bytes    int64  `json:"bytes"`
	MaxBytes int64  `json:"maxBytes"`
	// The pages have a file and a bound of their own.
	Pages         int   `json:"pages"`
	PagesBytes    int64 `json:"pagesBytes"`
	PagesMaxBytes int64 `json:"pagesMaxBytes"`
	// Trouble is why answers are not being stored, if they are not.
	Trouble string `json:"trouble,omitempty"`
}
