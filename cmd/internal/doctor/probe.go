package doctor

import (
	"context"
	"errors"
	"time"

	"seekd/daemon/config"
	"seekd/search"
)

const probeTimeout = 10 * time.Second

// Probe tries one engine without spending credit, and returns a few words on what was verified.
func Probe(ctx context.Context, settings *config.Settings, id string) (string, error) {
	e, err := answeringEngine(settings, id)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	verified, err := e.Descriptor.Probe(ctx, settings.Config(e))
	switch {
	case err == nil:
		return verified, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", search.Errorf(search.Timeout, "%s: no answer within %v", e.Descriptor.Name, probeTimeout)
	}
	return "", search.Errorf(search.Classify(err, search.EngineError).Kind, "%s", settings.Secrets.Scrub(err.Error()))
}

// answeringEngine returns the engine with the given ID, or the one that it stands for.
func answeringEngine(settings *config.Settings, id string) (*config.Engine, error) {
	e, err := settings.Engine(id)
	if err == nil && e.Descriptor.Pick != nil {
		return answeringEngine(settings, e.Descriptor.Pick(settings.Config(e), search.Query{}))
	}
	return e, err
}
