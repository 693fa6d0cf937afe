package main

import (
	"errors"
	"strings"

	"seekd/search"
	"seekd/socket"
)

// withAdviceBelow returns the text of err for a terminal. The error that an engine cannot
// be reached is the first that a new user sees, so its advice gets a line of its own.
func withAdviceBelow(err error) string {
	unreachable := search.Classify(err, "").Kind == search.EngineUnreachable
	if refusal, ok := errors.AsType[*socket.Error](err); ok {
		unreachable = refusal.Code == search.EngineUnreachable
	}
	if !unreachable {
		return err.Error()
	}
	return strings.Replace(err.Error(), "; ", "\n", 1)
}
