// Package daemon wires seekd's parts together, listens, and runs the periodic tasks.
//
// A request flows one way, through one package a step:
//
//	api     the route, the caller's role, decoding and the reply
//	caller  which settings and engines are the caller's
//	lookup  the user's rules, and the cache
//	flight  one call for each key
//	team    the shared tier, if valkey.url is set
//	source  the pace, the budget, the counts, and the engine
//
// The daemon knows engines only by their [search.Descriptor].
package daemon
