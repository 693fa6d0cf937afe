package main

import "github.com/spf13/cobra"

// version is the newest release in CHANGELOG.md.
const version = "0.2.0"

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print this program's version", Args: cobra.NoArgs}
	a.addJSONFlag(cmd)
	cmd.Run = func(*cobra.Command, []string) {
		a.output(map[string]string{"version": version}, func() { a.out.Printf("seekd %s\n", version) })
	}
	return cmd
}
