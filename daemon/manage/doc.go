// Package manage lists, recalls, removes, exports and imports what is in the cache.
// It knows no HTTP: long replies are sequences of JSON lines, and long work reports its progress.
package manage
