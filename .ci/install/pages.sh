#!/usr/bin/env bash
# Installs what the tests of reading need: a web server, real manuals for it to
# serve, and pdftotext. engines.sh installs crw-mcp.
set -euo pipefail

tools=${E2E_TOOLS:-$HOME/.cache/seekd-ci}
manuals=$tools/manuals

DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends nginx-light poppler-utils

# The manuals are unpacked, not installed: container images leave out /usr/share/doc.
if [[ ! -d $manuals ]]; then
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	apt-get download --quiet python3.11-doc postgresql-doc-15 apache2-doc libtasn1-doc
	for package in *.deb; do
		dpkg-deb --extract "$package" root
	done
	mkdir -p "$tools"
	mv root/usr/share/doc "$manuals"
fi
