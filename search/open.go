package search

import (
	"context"
	"errors"
)

// Bounds on an engine's own words.
const (
	maxMessageLength = 1000 // code points
	maxWarnings      = 10
)

// Open returns the engine behind the checks that all engines share. Its
// searches end within d.Timeout, and what they return, errors included, is
// plain text free of c.Secrets, with at most the limit of rows.
func (d Descriptor) Open(c Config) (Engine, error) {
	engine, err := d.New(c)
	if err != nil {
		return nil, err
	}
	return &checked{engine, d, c.Secrets}, nil
}

type checked struct {
	engine  Engine
	desc    Descriptor
	secrets Secrets
}

func (c *checked) Search(ctx context.Context, q Query) (Answer, error) {
	timed, cancel := context.WithTimeout(ctx, c.desc.Timeout)
	defer cancel()
	answer, err := c.engine.Search(timed, q)
	switch {
	case err == nil:
		return c.desc.Clean(answer, q.Limit, c.secrets), nil
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case errors.Is(timed.Err(), context.DeadlineExceeded):
		return Answer{}, Errorf(Timeout, "%s: no answer within %v", c.desc.Name, c.desc.Timeout)
	}
	failure := *Classify(err, EngineError)
	failure.Message = Truncate(c.secrets.Scrub(failure.Message), maxMessageLength)
	return Answer{}, &failure
}

// Clean returns an answer of d's as it may be stored and passed on: plain text
// free of secrets, with at most limit rows.
func (d Descriptor) Clean(a Answer, limit int, secrets Secrets) Answer {
	rows := make(Results, len(a.Results))
	for i, r := range a.Results {
		rows[i] = Result{secrets.Redact(r.URL), secrets.Scrub(r.Title), secrets.Scrub(r.Snippet), r.Published}
	}
	allowed := isWebURL
	if d.Local {
		allowed = isFileURL
	}
	a.Results = rows.clean(limit, allowed)

	var warnings []string
	for _, w := range a.Warnings {
		warnings = append(warnings, secrets.Scrub(w))
	}
	a.Warnings = CleanWarnings(warnings)
	return a
}

// CleanWarnings returns warnings from outside the daemon as a few short lines
// of [Plain] text.
func CleanWarnings(warnings []string) []string {
	var kept []string
	for _, w := range warnings {
		if w = Plain(w); w != "" && len(kept) < maxWarnings {
			kept = append(kept, Truncate(w, maxMessageLength))
		}
	}
	return kept
}
