#!/usr/bin/env bash
# The programs that the benchmark measures seekd beside.
set -euo pipefail

apt-get install -y -qq --no-install-recommends nginx-light curl util-linux
