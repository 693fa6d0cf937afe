#!/bin/bash
# Installs goreleaser, which builds the archives and the .deb, and man, with
# which the tests read the manual page.
set -euo pipefail

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
goreleaser=2.11.2
prefix=$tools/goreleaser-$goreleaser

if [[ ! -x $prefix/bin/goreleaser ]]; then
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "goreleaser=$goreleaser"
fi
mkdir -p "$tools/bin"
ln -sf "$prefix/bin/goreleaser" "$tools/bin/"

if ! hash man 2>/dev/null; then
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends man-db
fi
