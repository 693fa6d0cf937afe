#!/usr/bin/env bash
# Runs ESLint on all JavaScript, and checks the types of the plugins.
set -euo pipefail

cd "$(dirname "$0")/../.."
.ci/install/node.sh
tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
export PATH=$tools/bin:$PATH

# The work is done on a copy, beside the packages, so that imports resolve and
# the repository needs no node_modules.
dir=$tools/js-lint
rm -rf "$dir/src"
mkdir -p "$dir/src"
cp .ci/lint/js/* "$dir"
pnpm --dir "$dir" install --silent --ignore-scripts --no-frozen-lockfile
git ls-files -z --cached --others --exclude-standard '*.js' '*.mjs' '*.d.ts' '*/package.json' |
	xargs -0 cp --parents --target-directory "$dir/src"

cd "$dir"
pnpm exec eslint --config eslint.config.js --max-warnings 0 src
pnpm exec tsc --project .
