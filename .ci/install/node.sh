#!/usr/bin/env bash
# Installs Node 24 and pnpm from conda-forge. Scripts that need Node run this one first.
set -euo pipefail

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
node=24.16.0
pnpm=10.33.0
prefix=$tools/node-$node-pnpm-$pnpm

if [[ ! -x $prefix/bin/pnpm ]]; then
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "nodejs=$node" "pnpm=$pnpm"
fi
mkdir -p "$tools/bin"
ln -sf "$prefix"/bin/{node,npm,npx,pnpm} "$tools/bin/"
