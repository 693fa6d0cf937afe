// Package source is where a miss goes: an interface of one method, and the
// wrappers that the daemon puts around it.
//
//	team(Paced(Budgeted(Counted(engine))))
//
// A [Call] passes through every layer. It carries the two things that cross them:
// the flight, which may not be dropped once the request is sent, and a hook with
// which an outer layer has the last word after the local queue.
package source
