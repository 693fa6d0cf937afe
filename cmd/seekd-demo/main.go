// Seekd-demo is a tour of seekd that needs no server, key or network, and leaves
// nothing behind. Its arguments, if any, are the query.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"seekd/cmd/internal/term"
	"seekd/daemon/daemontest"
	"seekd/search"
	"seekd/search/searchtest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	err := run(ctx, term.New(os.Stdout), strings.Join(os.Args[1:], " "))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "seekd-demo:", search.Plain(err.Error()))
		os.Exit(1)
	}
}

func run(ctx context.Context, out *term.Writer, query string) (err error) {
	manual, err := readManual()
	if err != nil {
		return err
	}
	engine := searchtest.NewFastCRW()
	defer engine.Close()
	engine.Respond(manual.respond)
	daemon, err := daemontest.Start(engine.URL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, daemon.Close()) }()
	t := tour{out: out, engine: engine, daemon: daemon, query: cmp.Or(strings.TrimSpace(query), "rate limit 429")}
	return t.run(ctx)
}
