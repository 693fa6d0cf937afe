package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

// verdictPrefix is followed by a lease's holder, whom only those who waited know.
const verdictPrefix = "verdict:"

// A verdict is how a call ended that left no entry. Without it, each daemon that
// waited would make the call in its turn.
type verdict struct {
	Warnings []string // of an empty answer

	// Of a failure, whose own words are left out: they may be about the holder's account.
	Gate       string
	Kind       search.Kind
	Status     int
	RetryAfter time.Duration
}

// publishVerdict passes on only what the engine said. That it could not be reached
// may be this machine's trouble alone.
func (s *share) publishVerdict(a answer, err error) {
	v := verdict{Warnings: a.Warnings}
	if e, ok := errors.AsType[*search.Error](err); ok && e.Status != 0 {
		v = verdict{Gate: s.req.target.gateName(), Kind: e.Kind, Status: e.Status, RetryAfter: e.RetryAfter}
	} else if err != nil {
		return
	}
	s.put(verdictPrefix+s.holder, string(appendJSON(nil, v)), leaseTerm)
}

// verdictOf returns the outcome of holder's call, if it holds for us too. A failure
// does only with the same key, so that one daemon's bad key fails no other.
func (s *share) verdictOf(holder string) (_ answer, done bool, _ error) {
	var v verdict
	if json.Unmarshal([]byte(s.get(verdictPrefix+holder)), &v) != nil {
		return answer{}, false, nil //nolint:nilerr // there is none
	}
	t := s.req.target
	switch v.Kind {
	case "":
		empty := t.Descriptor.Clean(search.Answer{Warnings: v.Warnings}, 0, t.config.Secrets)
		entry, err := cache.NewEntry(s.req.key, empty, s.d.now())
		return answer{Entry: entry, status: socket.Shared}, true, err
	case search.InvalidRequest, search.RateLimited, search.QuotaExhausted, search.EngineAuth, search.EngineUnreachable,
		search.EngineError, search.BadResponse, search.EngineUnavailable, search.EngineDegraded, search.Timeout:
		return answer{}, v.Gate == t.gateName(), &search.Error{
			Kind: v.Kind, Status: v.Status, RetryAfter: min(v.RetryAfter, maxHoldOff),
			Message: fmt.Sprintf("%s %d %s: another daemon of the team has just had this answer to the same search", t.Descriptor.Name, v.Status, v.Kind),
		}
	default:
		return answer{}, false, nil
	}
}
