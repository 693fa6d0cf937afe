package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"seekd/cmd/internal/launch"
	"seekd/daemon/config"
	"seekd/socket"
	"seekd/socket/plugins"
)

func (a *app) connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect [HOST]",
		Short: "Make an editor or agent search through seekd",
		Long: `Make an editor or agent search through seekd. Run it again to update the plugin.
With no host, show which are installed and connected.

Editors lack this shell's variables, so settings that are only there are saved.

Hosts: ` + strings.Join(plugins.IDs(), ", ") + ".",
		Example: "  seekd connect\n  seekd connect opencode\n  seekd connect zed --dry-run",
		Args:    cobra.MaximumNArgs(1), ValidArgs: plugins.IDs(),
	}
	asJSON, dryRun := jsonFlag(cmd), dryRunFlag(cmd)
	force := cmd.Flags().Bool("force", false, "go on even if the default engine cannot be reached")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return a.listHosts(*asJSON)
		}
		host, err := plugins.Find(args[0])
		if err == nil && *asJSON {
			err = errors.New("--json goes with the list of hosts; leave out the host")
		}
		if err != nil {
			return usageError{err}
		}
		return a.connect(cmd.Context(), host, *force, *dryRun)
	}
	return cmd
}

func (a *app) disconnectCommand() *cobra.Command {
	hosts := strings.Join(plugins.IDs(), ", ")
	cmd := &cobra.Command{
		Use:   "disconnect HOST",
		Short: "Undo seekd connect",
		Long:  "Undo seekd connect. The cache and seekd's own settings stay.\n\nHosts: " + hosts + ".",
		Args:  cobra.MaximumNArgs(1), ValidArgs: plugins.IDs(),
	}
	dryRun := dryRunFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError{fmt.Errorf("name a host: %s; seekd connect shows which are connected", hosts)}
		}
		host, err := plugins.Find(args[0])
		if err != nil {
			return usageError{err}
		}
		return a.disconnect(cmd.Context(), host, *dryRun)
	}
	return cmd
}

func dryRunFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("dry-run", false, "show what would change, and change nothing")
}

func (a *app) connect(ctx context.Context, host plugins.Host, force, dryRun bool) error {
	binary, err := launch.Binary()
	if err != nil {
		return err
	}
	plan, err := host.Connect(binary)
	if err != nil {
		return a.explainByHand(err)
	}
	source := a.source()
	unsaved, err := source.Unsaved()
	if err != nil {
		return err
	}
	if err := a.checkEngine(ctx, host, source); err != nil {
		if !force && !dryRun {
			return fmt.Errorf("%w\nnothing was changed; --force connects all the same", err)
		}
		a.warn(err.Error())
	}
	if source.Paths.Named {
		a.warn(host.Name + " will use the settings in " + source.Paths.Config + " only if it has " + config.PathVar + " set to that")
	}
	if !host.Installed() {
		a.warn(host.Name + " does not seem to be installed")
	}
	carry := a.carry
	if dryRun {
		carry = a.previewCarry
	}
	if err := carry(source, unsaved); err != nil {
		return err
	}
	if len(plan) == 0 {
		a.out.Printf("%s is connected and up to date.\n", host.Name)
		return nil
	}
	return a.carryOut(ctx, plan, dryRun, host.Name+" is connected. "+host.Next)
}

func (a *app) disconnect(ctx context.Context, host plugins.Host, dryRun bool) error {
	plan, err := host.Disconnect()
	if err != nil {
		return a.explainByHand(err)
	}
	if len(plan) == 0 {
		a.out.Printf("%s is not connected.\n", host.Name)
		return nil
	}
	return a.carryOut(ctx, plan, dryRun, host.Name+" is disconnected, from its next start.")
}

// checkEngine returns why a search from the host would fail, if it would.
func (a *app) checkEngine(ctx context.Context, host plugins.Host, source *config.Source) error {
	launcher, err := a.launcher()
	if err != nil {
		return err
	}
	progress := a.errOut.Progress("Checking the engine")
	defer progress.Stop()
	if launcher.Remote != nil && !host.MCP {
		return fmt.Errorf("%s needs a daemon on this machine, and remote.url sends searches to another", host.Name)
	}
	// Such a daemon has settings that we cannot see, so only it can say.
	if launcher.Remote != nil || launcher.Socket != "" || launcher.Path() == socket.SystemPath {
		launcher.Autostart = false
		switch status, err := launcher.Client().Status(ctx); {
		case err == nil && status.Config == source.Paths.Config: // it is ours after all
		case err == nil && status.Available:
			return nil
		case err == nil:
			return fmt.Errorf("the default engine, %s, cannot be used: %s", status.Engine, status.Reason)
		case launcher.Remote != nil:
			return err
		}
	}
	return probeDefault(ctx, source)
}
