// Package api is the daemon's HTTP interface, which docs/openapi.yaml describes. It
// finds the route, checks the caller's role, decodes the request and writes the
// reply. It holds no policy.
//
// A route is for the owner unless it says otherwise.
package api
