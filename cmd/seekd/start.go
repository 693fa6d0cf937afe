package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"seekd/socket"
)

func (a *app) startCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Make sure that a daemon runs, and print its socket path",
		Long: `Make sure that a daemon runs, and print its socket path. Plugins find the daemon
this way. --json adds "variables", the value for the Seekd-Variables header, and
"values", the names of the variables to send in Seekd-Values.`,
		Args: cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	auto := cmd.Flags().Bool("auto", false, "start none if the setting autostart is off")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		launcher, err := a.launcher()
		if err != nil {
			return err
		}
		launcher.Autostart = launcher.Autostart || !*auto
		if err := launcher.Upgrade(cmd.Context(), launcher.Client()); err != nil {
			return err
		}
		path, err := launcher.Start(cmd.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			names := []string{}
			if socket.IsOwn(path) {
				names = append(names, slices.Sorted(maps.Keys(launcher.Values))...)
			}
			return a.out.JSON(map[string]any{"socket": path, "variables": launcher.Variables, "values": names})
		}
		a.out.Printf("%s\n", path)
		return nil
	}
	return cmd
}
