// Package docs embeds the manual, which the tour searches.
package docs

import "embed"

// Pages are the manual's Markdown files.
//
//go:embed *.md
var Pages embed.FS

// OpenAPI describes the socket API. The daemon's tests check every reply against it.
//
//go:embed openapi.yaml
var OpenAPI []byte
