// Seekd searches the web and reads pages for every agent, editor and shell on a
// machine. Run seekd help for its commands.
package main

import (
	"cmp"
	"errors"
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

// A reported error has been shown already, and only sets the exit status.
type reported struct{ error }

func (r reported) Unwrap() error { return r.error }

func main() {
	a := &app{out: term.New(os.Stdout), errOut: term.New(os.Stderr)}
	err := cmp.Or(a.execute(), a.out.Err())
	if _, shown := errors.AsType[reported](err); err != nil && !shown {
		a.printError(err)
	}
	os.Exit(exitStatus(err))
}

func (a *app) printError(err error) {
	for line := range strings.Lines(withAdviceBelow(err)) {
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
	switch _, usage := errors.AsType[usageError](err); {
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
