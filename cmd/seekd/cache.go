package main

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"seekd/socket"
)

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
	flags.StringVar(&f.Query, "query", "", "only entries with this `text` in the query, or a page's URL or title, even within a word")
	flags.BoolVar(&f.Exact, "exact", false, "the words, or --query, must be the whole query, URL or title")
	flags.StringVar(&f.Text, "text", "", "only entries with this `text` anywhere in them")
	flags.StringVarP(&f.Engine, "engine", "e", "", "only entries from the engine with this `id`")
	flags.StringVar((*string)(&f.Kind), "kind", "", "only entries of this `kind`: search or page")
	flags.BoolVar(&f.Secrets, "secrets", false, "only entries whose query or URL holds a credential")
	flags.String("older-than", "", "only entries of at least this `age`, such as 90s, 10m or 2d")
	flags.String("newer-than", "", "only entries under this `age`")
	completeFlag(cmd, "engine", engineIDs()...)
	completeFlag(cmd, "kind", string(socket.SearchKind), string(socket.PageKind))

	return func(args []string) (_ socket.Filter, err error) {
		// An empty shell variable must not make a filter wider.
		for _, name := range []string{"query", "text", "engine", "kind"} {
			if flag := flags.Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return f, usageErrorf("--%s is blank", name)
			}
		}
		switch words := strings.Join(args, " "); {
		case len(args) == 0:
		case !slices.ContainsFunc(args, func(arg string) bool { return !socket.IsID(arg) }):
			f.IDs = args
		case strings.TrimSpace(words) == "":
			return f, usageErrorf("the words to look for are blank")
		case f.Query != "":
			return f, usageErrorf("give words or --query, not both")
		default:
			f.Query, f.WholeWords = words, true
		}
		if f.OlderThan, err = ageFlag(cmd, "older-than"); err != nil {
			return f, err
		}
		f.NewerThan, err = ageFlag(cmd, "newer-than")
		return f, err
	}
}

func countEntries(n int) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, "entry", "entries")
}
