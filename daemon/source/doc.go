// Package source is where a miss goes: an interface of one method, and the
// wrappers that the daemon puts around it.
//
//	team(Paced(Budgeted(Counted(engine))))
//
// A [Call] passes through every layer. It carries the flight, which must not be
// cancelled once the request is sent, and the hook [Call.BeforeSend], in which the team
// waits for its shared rate limit after this daemon's own.
package source
