package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"seekd/cmd/internal/term"
	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

func (a *app) logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List each search and read: who asked, and what left the machine",
		Long: `List each search and read, oldest first: when it ended, whether it was sent to an
engine or a site, its outcome, and which client asked from which folder.`,
		Example: "  seekd log -f\n  seekd log --sent --since 1d --project .",
		Args:    cobra.NoArgs,
	}
	var req socket.ActivityRequest
	flags := cmd.Flags()
	flags.BoolVarP(&req.Follow, "follow", "f", false, "keep printing new lines")
	flags.String("since", "", "only lines under this `age`, such as 10m or 2d")
	flags.StringVar(&req.Client, "client", "", "only the client with this `name`")
	flags.StringVar(&req.Project, "project", "", "only requests from this `folder` or below")
	flags.BoolVar(&req.Sent, "sent", false, "only what left the machine")
	asJSON := flags.Bool("json", false, "print JSON Lines")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if req.Since, err = ageFlag(cmd, "since"); err != nil {
			return usageError{err}
		}
		if req.Project != "" {
			req.Project = projectPath(req.Project)
		}
		client, err := a.client(cmd.Context())
		if err != nil {
			return err
		}
		show, lines := a.printActivity, 0
		if *asJSON {
			show = func(line socket.Activity) { _ = a.out.JSON(line) } // main reports a failed write
		}
		err = client.Activity(cmd.Context(), req, func(line socket.Activity) {
			lines++
			show(line)
		})
		switch {
		case err == nil && req.Follow:
			return errors.New("the daemon has stopped; run this again to follow the next one")
		case err == nil && lines == 0 && !*asJSON:
			a.errOut.Printf("No such searches or reads are in the log.\n")
		}
		return err
	}
	return cmd
}

// projectPath returns a folder as the log has it: absolute, and without symbolic links.
func projectPath(dir string) string {
	if rest, ok := strings.CutPrefix(dir, "~/"); ok { // shells leave --project=~/a alone
		dir = filepath.Join(os.Getenv("HOME"), rest)
	}
	dir, _ = filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(dir) // empty if the folder is gone
	return cmp.Or(resolved, dir)
}

func (a *app) printActivity(line socket.Activity) {
	where, whereStyle := "local", term.Dim
	if line.Sent {
		where, whereStyle = "sent ", term.Yellow
	}
	outcome := line.Outcome
	if line.Empty {
		outcome = "empty"
	}
	engine := line.Engine
	if line.Kind == socket.ReadActivity && (engine == "" || engine == config.ViaDirect) {
		engine = "read"
	}
	text := "(not kept)"
	if line.Query+line.URL != "" {
		text = `"` + line.Query + line.URL + `"`
	}
	a.out.Printf("%s  %s  %-8s %-8s  %s  %s\n",
		a.out.Paint(term.Dim, line.Time.Local().Format(time.DateTime)), a.out.Paint(whereStyle, where),
		search.Plain(outcome), search.Plain(engine),
		a.out.Paint(term.Cyan, describeOrigin(line.Client, line.Project)), search.Plain(text))
}

// describeOrigin says who asked: "codex in ~/src/app".
func describeOrigin(client, project string) string {
	client = cmp.Or(search.Plain(client), "unknown")
	if project == "" {
		return client
	}
	if rest, ok := strings.CutPrefix(project+"/", os.Getenv("HOME")+"/"); ok && os.Getenv("HOME") != "" {
		project = filepath.Join("~", rest)
	}
	return client + " in " + search.Plain(project)
}
