#!/usr/bin/env bash
# Lints the Lua sources and checks their format, and that the help tags are current.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=${E2E_TOOLS:-$HOME/.cache/seekd-ci}/bin:$PATH

mapfile -t files < <(git ls-files '*.lua')
luacheck --quiet --no-color --std luajit --globals vim -- "${files[@]}"
stylua --check --indent-type Spaces --indent-width 2 -- "${files[@]}"

doc=$(mktemp -d)
trap 'rm -r "$doc"' EXIT
cp socket/plugins/nvim/doc/seekd.txt "$doc"
nvim --clean --headless --cmd "helptags $doc" --cmd quit
diff socket/plugins/nvim/doc/tags "$doc/tags"
