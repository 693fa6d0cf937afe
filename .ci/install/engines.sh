#!/usr/bin/env bash
# Installs Debian's searx, and fastCRW's search code as its makers ship it in crw-mcp.
set -euo pipefail

"$(dirname "$0")/node.sh"

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
searx=1.1.0+dfsg1-1
crw=0.36.0
prefix=$tools/crw-mcp-$crw
PATH=$tools/bin:$PATH

if ! command -v searx-run >/dev/null; then
	DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "searx=$searx"
fi
if [[ ! -x $prefix/node_modules/crw-mcp-linux-x64/crw-mcp ]]; then
	npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel error "crw-mcp-linux-x64@$crw"
fi
ln -sf "$prefix/node_modules/crw-mcp-linux-x64/crw-mcp" "$tools/bin/"
