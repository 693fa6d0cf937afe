package main

import (
	"github.com/spf13/cobra"

	"seekd/cmd/internal/launch"
	"seekd/socket"
)

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the daemon, once its requests are answered",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			launcher, err := a.launcher()
			if err != nil {
				return err
			}
			progress := a.errOut.Progress("Waiting for searches in flight")
			stopped, err := launch.Stop(cmd.Context(), launcher.Path())
			progress.Stop()
			switch {
			case err != nil:
				return err
			case stopped == nil:
				a.out.Printf("No daemon is running.\n")
			case stopped.Mode == socket.UserService || stopped.Mode == socket.SystemService:
				a.out.Printf("Stopped the daemon (pid %d). It is a service, which the next client may start; see seekd service stop.\n", stopped.PID)
			default:
				a.out.Printf("Stopped the daemon (pid %d).\n", stopped.PID)
			}
			return nil
		},
	}
}
