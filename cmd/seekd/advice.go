package main

import (
	"strings"

	"seekd/search"
	"seekd/socket"
)

// withAdviceBelow returns the text of err for a terminal. The error that an engine cannot
// be reached is the first that a new user sees, so its advice gets a line of its own.
func withAdviceBelow(err error) string {
	if socket.AsError(err).Code != search.EngineUnreachable {
		return err.Error()
	}
	return strings.Replace(err.Error(), "; ", "\n", 1)
}
