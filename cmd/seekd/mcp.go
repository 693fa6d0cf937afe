package main

import (
	"os"
	"sync"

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
		RunE: func(cmd *cobra.Command, _ []string) error {
			launcher, err := a.launcher()
			if err != nil {
				return err
			}
			if term.IsTerminal(os.Stdin) {
				a.warn("this command is for an MCP host to run, and now waits for one; see seekd connect")
			}
			client := launcher.Client()
			// The handshake does not wait for the daemon, and if there can be none, the
			// first tool call says why.
			var upgrading sync.WaitGroup
			defer upgrading.Wait()
			upgrading.Go(func() { _ = launcher.Upgrade(cmd.Context(), client) })
			return mcp.New(client, version).Run(cmd.Context(), &sdk.StdioTransport{})
		},
	}
}
