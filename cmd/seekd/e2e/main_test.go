//go:build e2e

// Package e2e tests the built binary with real programs, which the scripts in
// .ci/install provide.
package e2e

import (
	"testing"

	"seekd/cmd/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
