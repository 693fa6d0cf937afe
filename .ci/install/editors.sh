#!/usr/bin/env bash
# Installs Debian's Neovim (0.7, the oldest that the plugin supports) and Emacs,
# a current Neovim as nvim-current, and the linters for Lua and Emacs Lisp.
set -euo pipefail

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
nvim=0.12.2
stylua=2.4.0
prefix=$tools/nvim-$nvim-stylua-$stylua

DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends neovim emacs-nox lua-check

if [[ ! -x $prefix/bin/stylua ]]; then
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "nvim=$nvim" "stylua=$stylua"
fi
mkdir -p "$tools/bin"
ln -sf "$prefix/bin/nvim" "$tools/bin/nvim-current"
ln -sf "$prefix/bin/stylua" "$tools/bin/"
