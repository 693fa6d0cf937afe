package team

import (
	"context"
	"crypto/x509"
	"time"

	"seekd/search"
)

// A Tier is a store that the daemons of a team share. It keeps time and settles
// races, so that their clocks need not agree, and knows nothing of searches. All
// that is in it expires, and may be lost at any moment. It is safe for concurrent use.
type Tier interface {
	// Get returns the value of name, or "" if it has none.
	Get(ctx context.Context, name string) (string, error)
	// Put gives name a value for so long.
	Put(ctx context.Context, name, value string, life time.Duration) error

	// Claim returns the value of name, if it has one other than known. Otherwise it
	// gives holder the lease on name for term, unless another has it, and returns
	// who has it now.
	Claim(ctx context.Context, name, known, holder string, term time.Duration) (value, heldBy string, err error)
	// Release ends the lease on name, if it is holder's.
	Release(ctx context.Context, name, holder string) error

	// Book reserves the earliest start that keeps name within size starts in any span,
	// and returns the wait until then. Book reserves nothing if size is 0, if the wait is
	// over limit, or if name has a value (a hold-off). In the last case, held is how long
	// the value has left.
	Book(ctx context.Context, name string, size int, span, limit time.Duration) (wait, held time.Duration, err error)

	// Remove deletes each name with the prefix whose value matches.
	Remove(ctx context.Context, prefix string, match func(value string) bool) error

	Close()
}

// An Opener connects to the tier at url. A password that is not empty overrides
// the URL's, and nil roots are the system's.
type Opener func(url string, password search.Secret, roots *x509.CertPool) (Tier, error)
