#!/usr/bin/env bash
# All Go code, tests and the e2e tag included.
set -euo pipefail

unformatted=$(gofmt -l .)
if [ -n "$unformatted" ]; then
	echo "gofmt would change: $unformatted" >&2
	exit 1
fi
go mod tidy -diff
golangci-lint run --timeout 15m ./...
