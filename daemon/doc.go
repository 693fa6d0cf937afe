// Package daemon is seekd's policy, and the HTTP handlers over it.
//
// A search flows one way, through one file a step:
//
//	routes.go   who is calling, and may they
//	view.go     which settings and engine are theirs
//	request.go  what they ask
//	lookup.go   the cache, or else the engine
//	flight.go   one call for identical misses
//	tier.go     the team's cache, leases and pace, if valkey.url is set
//	gate.go     the engine's pace and hold-off
//	reply.go    the JSON
//
// net/http's server brings each request to routes.go, except for hits on a
// connection that is kept open, which shortcut.go brings.
//
// The daemon knows engines only by their [search.Descriptor].
package daemon
