package socket

import (
	"context"
	"net/http"
)

// A ReadRequest is the body of POST /v1/read. Only URL is required.
type ReadRequest struct {
	// URL is http or https, and gets https if it has no scheme. A fragment that
	// names a heading acts as Section.
	URL string `json:"url"`
	// Question asks for the passages that best answer it, in the page's order.
	Question string `json:"question,omitempty"`
	// Section asks for the section with this heading, in any case.
	Section string `json:"section,omitempty"`
	// Offset is where to begin: an earlier reply's [Page.NextOffset].
	Offset int `json:"offset,omitempty"`
	// MaxTokens bounds the text, at four characters a token. Zero is the whole
	// page, or 2,000 with a Question.
	MaxTokens int `json:"maxTokens,omitempty"`

	// The rest are as in a [Request].
	Cache        CacheMode `json:"cache,omitempty"`
	MaxAge       *float64  `json:"maxAge,omitempty"`
	AllowStale   *bool     `json:"allowStale,omitempty"`
	AllowSecrets bool      `json:"allowSecrets,omitempty"`
	Session      string    `json:"session,omitempty"`
	Origin
}

// A ReadReply is a successful answer to a [ReadRequest].
type ReadReply struct {
	Success  bool      `json:"success"`
	Cache    CacheInfo `json:"cache"`
	Data     Page      `json:"data"`
	Warnings []string  `json:"warnings,omitempty"`
}

// A Page is a web page as Markdown, or the part of it that was asked for. Its
// text is untrusted.
type Page struct {
	URL      string `json:"url"` // after redirects
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
	Via      string `json:"via"` // "direct" or "fastcrw"
	// TotalTokens is the size of the whole page.
	TotalTokens int `json:"totalTokens"`
	// NextOffset is set when the page goes on after Markdown.
	NextOffset int `json:"nextOffset,omitempty"`
	// Outline is set when Markdown is not the whole page.
	Outline []Heading `json:"outline,omitempty"`
}

// A Heading is one line of a page's outline.
type Heading struct {
	Level   int    `json:"level"`
	Heading string `json:"heading"`
}

// Read returns a page, or the part of it that req asks for.
func (c *Client) Read(ctx context.Context, req ReadRequest) (*ReadReply, error) {
	return call[ReadReply](ctx, c, http.MethodPost, "/v1/read", req)
}
