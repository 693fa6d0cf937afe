package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"seekd/daemon/config"
	"seekd/search"
)

const probeTimeout = 10 * time.Second

// probeDefault returns why the default engine of source cannot be used, and how
// to get one that can, or nil. It needs no daemon and spends no credit.
func probeDefault(ctx context.Context, source *config.Source) error {
	snapshot, err := source.Load()
	if err != nil {
		return err
	}
	if _, err := probeEngine(ctx, snapshot.Settings, snapshot.DefaultEngine); err != nil {
		return fmt.Errorf("the default engine, %s, cannot be used: %w\n"+
			"seekd config set engine ID chooses another; exa needs no server and no key", snapshot.DefaultEngine, err)
	}
	return nil
}

// probeEngine tries one engine, and returns a few words on what was verified.
func probeEngine(ctx context.Context, settings *config.Settings, id string) (string, error) {
	e, err := settings.Engine(id)
	if err != nil {
		return "", err
	}
	if pick := e.Descriptor.Pick; pick != nil {
		return probeEngine(ctx, settings, pick(settings.Config(e), search.Query{}))
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	verified, err := e.Descriptor.Probe(ctx, settings.Config(e))
	if err != nil {
		return "", errors.New(settings.Secrets.Scrub(err.Error()))
	}
	return verified, nil
}
