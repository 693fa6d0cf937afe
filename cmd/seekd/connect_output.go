package main

import (
	"context"
	"errors"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"seekd/cmd/internal/launch"
	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/socket/plugins"
)

func (a *app) listHosts(asJSON bool) error {
	binary, err := launch.Binary()
	if err != nil {
		return err
	}
	hosts := plugins.Statuses(binary)
	if asJSON {
		return a.out.JSON(map[string]any{"hosts": hosts})
	}
	yesNo := map[bool]string{true: "yes", false: "no"}
	rows := [][]string{{"HOST", "NAME", "INSTALLED", "CONNECTED"}}
	styles := []term.Style{term.Bold}
	for _, h := range hosts {
		connected, style := yesNo[h.Connected], term.Dim
		switch {
		case h.Problem != "":
			connected, style = "unknown: "+search.Plain(h.Problem), term.Red
		case h.Outdated:
			connected, style = "outdated: run seekd connect "+h.ID, term.Yellow
		case h.Connected:
			style = term.Green
		}
		rows, styles = append(rows, []string{h.ID, h.Name, yesNo[h.Installed], connected}), append(styles, style)
	}
	a.out.Table(rows, func(row, column int, cell string) string {
		if row == 0 || column == 3 {
			return a.out.Paint(styles[row], cell)
		}
		return cell
	})
	return nil
}

// carryOut applies a plan and then says outcome, or in a dry run only shows it.
func (a *app) carryOut(ctx context.Context, plan plugins.Plan, dryRun bool, outcome string) error {
	if dryRun {
		for _, change := range plan {
			todo, _, what := describeChange(change)
			a.out.Printf("Would %s %s\n", todo, what)
			if change.Command == nil && !change.Own {
				a.printDiff(change)
			}
		}
		return nil
	}
	progress := a.errOut.Progress("Working")
	err := plan.Apply(ctx, func(change plugins.Change) {
		_, done, what := describeChange(change)
		progress.Above(func() { a.out.Printf("%s %s\n", done, what) })
	})
	if progress.Stop(); err != nil {
		return err
	}
	a.out.Printf("%s\n", a.out.Wrap(outcome, 0))
	return nil
}

func describeChange(c plugins.Change) (todo, done, what string) {
	switch what = search.Plain(c.Path); {
	case c.Command != nil:
		return "run", "Ran", search.Plain(plugins.CommandLine(c.Command))
	case c.CopyOf != "":
		return "keep", "Kept", search.Plain(c.CopyOf) + ", which may have changes of yours, as " + what
	case c.After == nil:
		return "remove", "Removed", what
	case c.Before == nil:
		return "write", "Wrote", what
	default:
		return "update", "Updated", what
	}
}

// printDiff shows the lines that change and no others, which may hold keys.
func (a *app) printDiff(c plugins.Change) {
	before, after := string(c.Before), string(c.After)
	diff, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), 0) // the edits are its own, so they apply
	styles := map[byte]term.Style{'+': term.Green, '-': term.Red}
	for line := range strings.Lines(diff) {
		if style, ok := styles[line[0]]; ok && line != "--- \n" && line != "+++ \n" {
			indent := len(line) - len(strings.TrimLeft(line[1:], " \t"))
			a.out.Printf("  %s\n", a.out.Paint(style, line[:indent]+search.Plain(line[indent:])))
		}
	}
}

// explainByHand shows the snippet of a [plugins.FileError] bare, ready to paste.
func (a *app) explainByHand(err error) error {
	file, ok := errors.AsType[*plugins.FileError](err)
	if !ok {
		return err
	}
	a.printError(err)
	a.errOut.Printf("Put that right and try again, or %s this by hand:\n\n%s\n", file.Verb, file.Snippet)
	return reported{err}
}
