// Package daemontest runs a real daemon inside this process, in a scratch
// folder, for examples and the tour. It reads none of the user's settings.
package daemontest
