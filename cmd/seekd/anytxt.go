package main

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/search/anytxt"
	"seekd/socket"
)

const exactUsage = "take the whole pattern as one phrase"

func (a *app) anytxtCommand() *cobra.Command {
	cmd := group("anytxt", "Search the text of local documents with AnyTXT",
		a.anytxtSearchCommand(), a.anytxtFragmentsCommand(), a.anytxtSyncCommand(), a.anytxtOCRCommand())
	cmd.Long = `Search the text of local documents with AnyTXT Searcher, which must be running.
It is off until you run: seekd config set anytxt.enabled true

AnyTXT's API is for non-commercial use.`
	return cmd
}

// workDir is where relative paths start. Without one, the daemon asks for full paths.
func workDir() string {
	dir, _ := os.Getwd()
	return dir
}

func (a *app) anytxtSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search PATTERN...",
		Short: "List the files that hold a pattern",
		Long: `List the files that hold a pattern. Each is checked against its text, since the
index also lists files that do not.

  a b      both, anywhere          a | b    either       (a | b)  a group
  a & b    both, near each other   !a       not          "a b"    a phrase`,
		Example: `  seekd anytxt search 'signed & (agreement | contract) !draft'
  seekd anytxt search --folder ~/Documents --extensions pdf --exact Version: 1.0.0`,
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
	}
	var req socket.FilesRequest
	flags := cmd.Flags()
	flags.StringVar(&req.Folder, "folder", "", "search this `folder` (default anytxt.dir, or else the current one)")
	flags.StringVar(&req.Extensions, "extensions", "", "only this `list` of file types, such as 'pdf;docx'")
	flags.StringVar((*string)(&req.TBS), "tbs", "", "only files modified in the past `period`: hour, day, week, month or year")
	flags.StringVar(&req.Until, "until", "", "only files modified on or before this `date`, such as 2026-03-04")
	flags.StringVar(&req.Order, "order", "", "the `order`: "+strings.Join(anytxt.Orders(), ", "))
	flags.IntVarP(&req.Limit, "limit", "n", 0, "how many files, from 1 to 100 (default 5)")
	flags.IntVar(&req.Offset, "offset", 0, "go on where an earlier search stopped")
	flags.BoolVar(&req.Exact, "exact", false, exactUsage)
	near := flags.Int("near", 200, "how many characters may lie between the sides of an &; 0 is any number")
	verify := flags.Bool("verify", true, "check each file against its text")
	a.addJSONFlag(cmd)
	completeFlag(cmd, "tbs", "hour", "day", "week", "month", "year")
	completeFlag(cmd, "order", anytxt.Orders()...)
	cobra.CheckErr(cmd.MarkFlagDirname("folder"))

	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		req.Pattern, req.WorkDir = strings.Join(words, " "), workDir()
		req.Near, req.Verify = ifGiven(cmd, "near", near), ifGiven(cmd, "verify", verify)
		return postAndPrint(cmd.Context(), a, "Searching", socket.AnyTXTSearchRoute, req, a.printFiles)
	}
	return cmd
}

func (a *app) printFiles(reply *socket.FilesReply) {
	var warnings []string
	for i, f := range reply.Files {
		row := search.Result{URL: f.URL, Title: f.Path, Snippet: f.Snippet, Published: f.Modified}
		a.out.Printf("%s", a.formatRow(i+1, row, "fid "+f.ID+" · "+f.Evidence()))
		for _, warning := range f.Warnings {
			warnings = append(warnings, f.Path+": "+warning)
		}
	}
	summary := search.Plain(reply.Summary)
	if reply.NextOffset > 0 {
		summary += "; for more, add --offset " + strconv.Itoa(reply.NextOffset)
	}
	a.out.Printf("%s\n", a.out.Paint(term.Dim, a.out.Wrap(summary, 0)))
	a.warn(append(warnings, reply.Warnings...)...)
}

func (a *app) anytxtFragmentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "fragments FID PATTERN...", Aliases: []string{"fragment"},
		Short: "Show the passages around a pattern in a file that a search listed",
		Args:  cobra.MinimumNArgs(2), ValidArgsFunction: cobra.NoFileCompletions,
	}
	exact := cmd.Flags().Bool("exact", false, exactUsage)
	a.addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		req := socket.FragmentsRequest{ID: args[0], Pattern: strings.Join(args[1:], " "), Exact: *exact}
		return postAndPrint(cmd.Context(), a, "Reading", socket.AnyTXTFragmentsRoute, req, a.printFragments)
	}
	return cmd
}

func (a *app) printFragments(reply *socket.FragmentsReply) {
	for i, fragment := range reply.Fragments {
		a.out.Printf("%2d. %s\n", i+1, a.out.Wrap(search.Plain(fragment), len(" 1. ")))
	}
	if len(reply.Fragments) == 0 {
		a.out.Printf("The index has no passage of this file for the pattern\n")
	}
	a.warn(reply.Warnings...)
}

func (a *app) anytxtSyncCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync [FOLDER]",
		Short: "Have a folder indexed, and say whether it was",
		Long: `Have a folder indexed (default anytxt.dir, or else the current one), and wait until
the index lists its newest documents as they are now. The exit status is 0 only
if it does.`,
		Args: cobra.MaximumNArgs(1),
	}
	timeout := cmd.Flags().String("timeout", "", "how long to wait: a `time` such as 45 (seconds) or 5m (default 120)")
	a.addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		req := socket.SyncRequest{Folder: strings.Join(args, ""), WorkDir: workDir()}
		if *timeout != "" {
			if req.TimeoutSeconds, err = anytxt.ParseSyncTimeout(*timeout); err != nil {
				return usageErrorf("--timeout is %s, but it %w", search.Quote(*timeout), err)
			}
		}
		reply, err := a.syncFolder(cmd.Context(), req)
		if err != nil {
			return a.reportFailure(err)
		}
		a.output(reply, func() { a.out.Printf("%s\n", a.out.Wrap(search.Plain(reply.Summary), 0)) })
		if reply.State != string(anytxt.Indexed) {
			return reportedError{errors.New(reply.Summary)}
		}
		return nil
	}
	return cmd
}

// syncFolder shows a progress bar, and prints a line whenever the summary changes.
func (a *app) syncFolder(ctx context.Context, req socket.SyncRequest) (*socket.SyncReply, error) {
	bar := a.errOut.Progress("Indexing")
	defer bar.Stop()
	client, err := a.client(ctx)
	if err != nil {
		return nil, err
	}
	var last string
	return client.SyncFolder(ctx, req, func(p socket.SyncReply) {
		bar.Set(int64(p.Confirmed), int64(p.Sampled))
		if p.Summary != last {
			bar.Above(func() { a.errOut.Printf("%s\n", search.Plain(p.Summary)) })
		}
		last = p.Summary
	})
}

func (a *app) anytxtOCRCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ocr FILE", Short: "Print the text in an image (needs AnyTXT's OCR edition)", Args: cobra.ExactArgs(1)}
	a.addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		req := socket.OCRRequest{File: args[0], WorkDir: workDir()}
		return postAndPrint(cmd.Context(), a, "Reading", socket.AnyTXTOCRRoute, req, func(reply *socket.OCRReply) {
			if reply.Text == "" {
				a.warn("AnyTXT found no text in the image")
			}
			for line := range strings.Lines(reply.Text) {
				a.out.Printf("%s\n", search.Plain(line))
			}
		})
	}
	return cmd
}
