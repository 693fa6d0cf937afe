#!/usr/bin/env bash
# Every file that begins as a shell script does, whatever its name.
set -euo pipefail

git grep -zlE '^#!.*[/ ](ba)?sh$' -- ':!*.txtar' ':!*.go' ':!*.md' | xargs -0 shellcheck --external-sources
