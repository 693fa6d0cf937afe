// Seekd searches the web and reads pages for every agent, editor and shell on a
// machine. Run seekd help for its commands.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/socket"
)

// Exit statuses, beside 0.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitRateLimited = 75 // EX_TEMPFAIL
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// A reportedError has been shown already, and only sets the exit status.
type reportedError struct{ error }

func (r reportedError) Unwrap() error { return r.error }

func main() {
	a := &app{out: term.New(os.Stdout), errOut: term.New(os.Stderr)}
	err := cmp.Or(a.execute(), a.out.Err())
	os.Exit(exitStatus(a.report(err)))
}

// report prints err, unless it is nil or has been shown, and returns it marked as shown.
func (a *app) report(err error) error {
	if _, shown := errors.AsType[reportedError](err); err == nil || shown {
		return err
	}
	a.printError(err)
	return reportedError{err}
}

func (a *app) printError(err error) {
	text := err.Error()
	// This is the first error that a new user sees, so its advice gets a line of its own.
	if socket.AsError(err).Code == search.EngineUnreachable {
		text = strings.Replace(text, "; ", "\n", 1)
	}
	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		a.errOut.Printf("%s %s%s\n", a.errOut.Paint(term.Red, "seekd:"), line[:indent], search.Plain(line))
	}
}

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.errOut.Printf("%s %s\n", a.errOut.Paint(term.Yellow, "warning:"), a.errOut.Wrap(search.Plain(warning), len("warning: ")))
	}
}

func exitStatus(err error) int {
	var kind search.Kind
	if refusal, ok := errors.AsType[*socket.Error](err); ok {
		kind = refusal.Code
	}
	_, usage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case usage || kind == search.InvalidRequest || kind == search.TooLarge:
		return exitUsage
	case kind == search.RateLimited:
		return exitRateLimited
	default:
		return exitFailure
	}
}
