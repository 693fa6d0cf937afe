// Package page reads web pages as Markdown.
//
// [ParseURL] turns what a user typed into the URL to fetch. A [Fetcher]
// downloads it from a public address and converts it. [Select] then cuts the
// part that a caller asked for out of the text. The package keeps no cache and
// knows none of the user's rules.
//
// A page's text is untrusted. It has no control characters, but it may say
// anything.
package page
