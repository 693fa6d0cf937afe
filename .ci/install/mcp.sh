#!/usr/bin/env bash
# Installs the MCP project's own client, and mcp-searxng for the benchmark.
set -euo pipefail

"$(dirname "$0")/node.sh"

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
inspector=2.12.0
searxng=2.4.0
prefix=$tools/inspector-$inspector-mcp-searxng-$searxng
PATH=$tools/bin:$PATH

if [[ ! -x $prefix/node_modules/.bin/mcp-searxng ]]; then
	npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel error \
		"@modelcontextprotocol/inspector@$inspector" "mcp-searxng@$searxng"
fi
ln -sf "$prefix"/node_modules/.bin/{mcp-inspector,mcp-searxng} "$tools/bin/"
