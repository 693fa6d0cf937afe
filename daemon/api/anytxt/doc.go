// Package anytxt serves the routes that AnyTXT has beside searching.
package anytxt
