#!/usr/bin/env bash
# golangci-lint and ShellCheck, from conda-forge.
set -euo pipefail
tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}

if [ ! -x "$tools/linters/bin/golangci-lint" ]; then
	micromamba create -y -q -p "$tools/linters" -c conda-forge golangci-lint=2.12.2 shellcheck
fi
mkdir -p "$tools/bin"
ln -sf "$tools"/linters/bin/{golangci-lint,shellcheck} "$tools/bin"
