package main

import (
	"context"
	"fmt"

	"seekd/cmd/internal/doctor"
	"seekd/daemon/config"
)

// probeDefault returns why the default engine of source cannot be used, and how
// to get one that can, or nil. It needs no daemon and spends no credit.
func probeDefault(ctx context.Context, source *config.Source) error {
	snapshot, err := source.Load()
	if err != nil {
		return err
	}
	if _, err := doctor.Probe(ctx, snapshot.Settings, snapshot.DefaultEngine); err != nil {
		return fmt.Errorf("the default engine, %s, cannot be used: %w\n"+
			"seekd config set engine ID chooses another; exa needs no server and no key", snapshot.DefaultEngine, err)
	}
	return nil
}
