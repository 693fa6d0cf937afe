package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"seekd/cmd/internal/launch"
	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/socket"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether searches can be expected to work",
		Long:  "Say whether searches can be expected to work, without making one. It starts the\ndaemon if need be. The exit status is 1 if the default engine is not available.",
		Args:  cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, "also list the engines that you have not set up")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var status *socket.Status
		client, err := a.client(cmd.Context())
		if err == nil {
			status, err = client.Status(cmd.Context())
		}
		if err != nil && *asJSON {
			_ = a.out.JSON(map[string]any{"available": false, "reason": err.Error()})
		}
		if err != nil {
			return err
		}
		if status.Version != version {
			status.Notes = append(status.Notes, fmt.Sprintf("the daemon is version %s, and this command is %s", status.Version, version))
		}
		switch {
		case *asJSON:
			err = a.out.JSON(status)
		case client.Remote != nil:
			a.out.Printf("%s: %s\n", a.out.Paint(term.Green, "Available"), search.Plain(status.Reason))
		default:
			a.printStatus(status, *all)
		}
		if err == nil && !status.Available {
			return reported{errors.New(status.Reason)}
		}
		return err
	}
	return cmd
}

func (a *app) printStatus(s *socket.Status, all bool) {
	headline := a.out.Paint(term.Green, "Available")
	if !s.Available {
		headline = a.out.Paint(term.Red, "Not available")
	}
	a.out.Printf("%s: %s: %s\n\n", headline, s.Engine, search.Plain(s.Reason))

	rows := [][]string{
		{"daemon", fmt.Sprintf("%s, version %s, pid %d", term.DescribeMode(s.Mode), s.Version, s.PID)},
		{"socket", s.Socket},
		{"settings", s.Config},
		{"cache", term.DescribeCache(s.Cache)},
	}
	if s.Tier != nil {
		rows = append(rows, []string{"shared", describeTier(s.Tier)})
	}
	if s.TCP != "" {
		rows = append(rows, []string{"tcp", s.TCP})
	}
	if s.Mode == socket.SelfStarted {
		rows = append(rows, []string{"log", launch.LogPath(s.Socket)})
	}
	a.out.Table(rows, nil)
	a.out.Printf("\n")

	rows = nil
	styles := map[string]term.Style{"ready": term.Green, "failing": term.Red, "off": term.Dim}
	for _, e := range s.Engines {
		state := "off"
		if e.Available {
			state = "ready"
		} else if e.Configured {
			state = "failing"
		}
		if all || e.Offered || e.ID == s.Engine || len(e.Budgets) > 0 || e.RetryAfterSeconds > 0 {
			rows = append(rows, []string{e.ID, state, search.Plain(e.Reason) + describeAllowance(e)})
		}
	}
	a.out.Table(rows, func(_, column int, cell string) string {
		if column == 1 {
			return a.out.Paint(styles[cell], cell)
		}
		return cell
	})
	for _, note := range s.Notes {
		a.out.Printf("\n%s %s\n", a.out.Paint(term.Yellow, "note:"), a.out.Wrap(search.Plain(note), len("note: ")))
	}
}

// describeAllowance returns what is used and left of an engine's calls, to follow its reason.
func describeAllowance(e socket.EngineStatus) (text string) {
	for _, budget := range e.Budgets {
		when := map[string]string{"day": "today", "month": "this month"}[budget.Period]
		text += fmt.Sprintf("; %d of %d calls used %s", budget.Used, budget.Limit, when)
	}
	if e.Remaining != nil {
		text += fmt.Sprintf("; it reports %d left", *e.Remaining)
	}
	return text
}
