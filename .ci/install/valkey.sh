#!/usr/bin/env bash
# Installs conda-forge's Valkey and Debian's Redis.
set -euo pipefail

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
valkey=9.1.0
prefix=$tools/valkey-$valkey

# The package redis-server is only a service, and a link to this package's program.
DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends redis-tools

if [[ ! -x $prefix/bin/valkey-server ]]; then
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "valkey-server=$valkey"
fi
mkdir -p "$tools/bin"
ln -sf "$prefix"/bin/valkey-{server,cli} "$tools/bin/"
ln -sf /usr/bin/redis-check-rdb "$tools/bin/redis-server"
