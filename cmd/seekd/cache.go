package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/socket"
)

// listedEntries is how many entries a list has, unless more are asked for.
const listedEntries = 50

// listedQueryLength keeps one long query from taking over a list.
const listedQueryLength = 200

func (a *app) cacheCommand() *cobra.Command {
	return group("cache", "See and manage what is cached",
		a.cacheListCommand(), a.cacheShowCommand(),
		a.cacheRemoveCommand(), a.cacheClearCommand(), a.cacheCompactCommand(),
		a.cacheExportCommand(), a.cacheImportCommand(),
	)
}

// filterFlags gives cmd the flags that choose entries. The function that it
// returns gives their filter, with arguments that are IDs or else words of a query.
func filterFlags(cmd *cobra.Command) func(args []string) (socket.Filter, error) {
	var f socket.Filter
	flags := cmd.Flags()
	flags.StringVar(&f.Query, "query", "", "only entries with this `text` in the query, even within a word")
	flags.BoolVar(&f.Exact, "exact", false, "the words, or --query, must be the whole query")
	flags.StringVar(&f.Text, "text", "", "only entries with this `text` in the query, or in a title, snippet or URL")
	flags.StringVarP(&f.Engine, "engine", "e", "", "only entries from the engine with this `id`")
	flags.String("older-than", "", "only entries of at least this `age`, such as 90s, 10m or 2d")
	flags.String("newer-than", "", "only entries under this `age`")
	completeFlag(cmd, "engine", engineIDs()...)

	return func(args []string) (_ socket.Filter, err error) {
		// An empty shell variable must not make a filter wider.
		for _, name := range []string{"query", "text", "engine"} {
			if flag := flags.Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return f, usageError{fmt.Errorf("--%s is blank", name)}
			}
		}
		switch words := strings.Join(args, " "); {
		case len(args) == 0:
		case !slices.ContainsFunc(args, func(arg string) bool { return !socket.IsID(arg) }):
			f.IDs = args
		case strings.TrimSpace(words) == "":
			return f, usageError{errors.New("the words to look for are blank")}
		case f.Query != "":
			return f, usageError{errors.New("give words or --query, not both")}
		default:
			f.Query, f.WholeWords = words, true
		}
		if f.OlderThan, err = ageFlag(cmd, "older-than"); err == nil {
			f.NewerThan, err = ageFlag(cmd, "newer-than")
		}
		if err != nil {
			return f, usageError{err}
		}
		return f, nil
	}
}

// listing makes cmd ask for entries as req and its flags say, and pass them to
// show unless they are wanted as JSON.
func (a *app) listing(cmd *cobra.Command, req socket.ListRequest, show func([]socket.Entry)) *cobra.Command {
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	filter, asJSON := filterFlags(cmd), jsonFlag(cmd)
	limit := cmd.Flags().UintP("limit", "n", uint(req.Limit), "how many entries at most; 0 for all")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if req.Filter, err = filter(args); err != nil {
			return err
		}
		most := max(int(*limit), len(req.IDs))
		if req.Limit = 0; *limit > 0 {
			req.Limit = most + 1 // to learn whether there are more
		}
		client, err := a.client(cmd.Context())
		if err != nil {
			return err
		}
		progress := a.errOut.Progress("Looking")
		entries, err := listEntries(cmd.Context(), client, req)
		if progress.Stop(); err != nil {
			return err
		}
		more := *limit > 0 && len(entries) > most
		if more {
			entries = entries[:most]
		}
		if req.Results && len(entries) == 0 {
			return errors.New("no entry matches; seekd cache list shows what there is")
		}
		if *asJSON {
			return a.out.JSON(map[string]any{"entries": entries, "more": more})
		}
		if show(entries); more {
			a.errOut.Printf("%s\n", a.errOut.Paint(term.Dim, "There are older ones; --limit 0 shows all."))
		}
		return nil
	}
	return cmd
}

// listEntries is client.List, but words that are a whole query show that query's
// results, and not those of a longer one.
func listEntries(ctx context.Context, client *socket.Client, req socket.ListRequest) ([]socket.Entry, error) {
	if exact := req; req.Results && req.Query != "" && !req.Exact {
		exact.Exact = true
		if entries, err := client.List(ctx, exact); err != nil || len(entries) > 0 {
			return entries, err
		}
	}
	return client.List(ctx, req)
}

func (a *app) cacheListCommand() *cobra.Command {
	return a.listing(&cobra.Command{
		Use: "list [WORDS... | ID...]", Aliases: []string{"ls"}, Short: "List entries, newest first",
		Example: "  seekd cache list\n  seekd cache list bbolt --newer-than 2d\n  seekd cache list --text example.org --json",
	}, socket.ListRequest{Limit: listedEntries}, a.printEntries)
}

func (a *app) printEntries(entries []socket.Entry) {
	if len(entries) == 0 {
		a.errOut.Printf("No entries.\n")
		return
	}
	printEntryTable(a.out, entries)
}

func printEntryTable(out *term.Writer, entries []socket.Entry) {
	rows := [][]string{{"ID", "FETCHED", "STATE", "ENGINE", "ROWS", "QUERY"}}
	for _, e := range entries {
		query := search.Truncate(search.Plain(e.Query), listedQueryLength)
		if rest := restOfKey(e.Record); len(rest) > 0 {
			query += " (" + strings.Join(rest, ", ") + ")"
		}
		rows = append(rows, []string{e.ID, term.Ago(e.AgeSeconds), string(e.State), e.Engine, strconv.Itoa(e.Rows), query})
	}
	out.Table(rows, func(row, column int, cell string) string {
		switch {
		case row == 0:
			return out.Paint(term.Bold, cell)
		case column == 2 && cell == string(socket.Fresh):
			return out.Paint(term.Green, cell)
		case column == 0 || column == 2:
			return out.Paint(term.Dim, cell)
		}
		return cell
	})
}

// restOfKey returns what tells r from other entries for its query.
func restOfKey(r socket.Record) (parts []string) {
	for _, part := range [][2]string{{"lang", r.Lang}, {"tbs", string(r.TBS)}, {"for user", r.Owner}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	if r.Limit != search.DefaultLimit {
		parts = append(parts, fmt.Sprint("limit ", r.Limit))
	}
	return parts
}

func (a *app) cacheShowCommand() *cobra.Command {
	return a.listing(&cobra.Command{
		Use: "show [WORDS... | ID...]", Short: "Show the newest entry that matches, with its results",
		Example: "  seekd cache show 3fa85f64c1d2\n  seekd cache show go bbolt",
	}, socket.ListRequest{Limit: 1, Results: true}, a.printWhole)
}

func (a *app) printWhole(entries []socket.Entry) {
	for _, e := range entries {
		rows := [][]string{
			{"query", search.Plain(e.Query)},
			{"id", e.ID},
			{"engine", strings.Join(append([]string{e.Engine}, restOfKey(e.Record)...), ", ")},
			{"fetched", fmt.Sprintf("%s (%s)", term.Ago(e.AgeSeconds), e.FetchedAt.Local().Format("2006-01-02 15:04:05 MST"))},
			{"state", string(e.State)},
		}
		for _, warning := range e.Warnings {
			rows = append(rows, []string{"warning", search.Plain(warning)})
		}
		a.out.Table(rows, nil)
		a.out.Printf("\n")
		for i, row := range e.Results {
			a.out.Printf("%s", a.formatRow(i+1, row, ""))
		}
	}
}

func countEntries(n int) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, "entry", "entries")
}
