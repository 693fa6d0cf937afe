package main

import (
	"context"
	"io"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"seekd/cmd/internal/term"
	"seekd/socket/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on standard input and output",
		Long: `Serve the Model Context Protocol on standard input and output, with the tools
web_search, search_history and search_status. An agent's host runs this command;
seekd connect sets that up.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context()) },
	}
}

func (a *app) serveMCP(ctx context.Context) error {
	launcher, err := a.launcher()
	if err != nil {
		return err
	}
	client := launcher.Client()
	// The handshake does not wait for the daemon, and if there can be none, the
	// first tool call says why.
	var upgrading sync.WaitGroup
	defer upgrading.Wait()
	upgrading.Go(func() {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		_ = launcher.Upgrade(ctx, client)
	})

	// A call passes through several goroutines, one after another. On one thread,
	// which must then never block in a read, no hand-over has to wake another.
	if term.IsTerminal(os.Stdin) {
		a.warn("this command is for an MCP host to run, and now waits for one; see seekd connect")
	} else if syscall.SetNonblock(syscall.Stdin, true) == nil {
		defer syscall.SetNonblock(syscall.Stdin, false) //nolint:errcheck // a courtesy to whoever shares the pipe
		runtime.GOMAXPROCS(1)
	}
	// NewFile polls what does not block. Input and output may be one socket.
	in, out := os.NewFile(uintptr(syscall.Stdin), "stdin"), os.NewFile(uintptr(syscall.Stdout), "stdout")
	return mcp.New(client, version).Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: out})
}
