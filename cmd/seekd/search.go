package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Search the web, from the cache if it can",
		Example: `  seekd search go bbolt transactions
  seekd search --tbs week --limit 3 --json go release
  seekd search --site go.dev context cancellation
  seekd search --batch queries.txt
  seekd search -- jaguar -car`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return fmt.Errorf("%w; put -- before words that begin with a dash", err)
		}
		return err
	})
	request := requestFlags(cmd)
	asJSON := jsonFlag(cmd)
	batch := cmd.Flags().String("batch", "", "search for each line of a `file`; - is standard input")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		req, err := request()
		if err != nil {
			return usageError{err}
		}
		if cmd.Flags().Changed("batch") {
			if len(words) > 0 {
				return usageError{errors.New("give words or --batch, not both")}
			}
			return a.searchBatch(cmd.Context(), *batch, req, *asJSON)
		}
		req.Query = strings.Join(words, " ")
		if err := checkQuery(queryOf(req, req.Query)); err != nil {
			return a.searchFailed(err, *asJSON)
		}
		return a.search(cmd.Context(), req, *asJSON)
	}
	return cmd
}

// queryOf returns a query with req's filters.
func queryOf(req socket.Request, text string) search.Query {
	return search.Query{Text: text, Lang: req.Lang, TBS: req.TBS, Sites: req.Sites, ExcludeSites: req.ExcludeSites}
}

// checkQuery refuses q as the daemon would, so that a mistake does not start one.
func checkQuery(q search.Query) error {
	if _, err := q.Normalize(); err != nil {
		return &socket.Error{Code: search.InvalidRequest, Message: err.Error()}
	}
	return nil
}

// requestFlags gives cmd the flags of a search. The function that it returns
// gives the request that they make, without its query.
func requestFlags(cmd *cobra.Command) func() (socket.Request, error) {
	var req socket.Request
	flags := cmd.Flags() // none has a short form, which would swallow a word such as -error
	flags.IntVar(&req.Limit, "limit", 0, "how many results, clamped to 1..20 (default 8)")
	flags.StringVar(&req.Lang, "lang", "", "a language `tag`, such as en or pt-BR")
	flags.StringVar((*string)(&req.TBS), "tbs", "", "only the past `period`: hour, day, week, month or year")
	flags.StringVar(&req.Engine, "engine", "", "the engine's `id`; seekd status lists them")
	flags.StringSliceVar(&req.Sites, "site", nil, "only results from this `domain` and its subdomains; may be repeated")
	flags.StringSliceVar(&req.ExcludeSites, "exclude-site", nil, "no results from this `domain` or its subdomains; may be repeated")
	modes := map[socket.CacheMode]*bool{
		socket.Refresh: flags.Bool("refresh", false, "ask the engine, and replace what is cached"),
		socket.Only:    flags.Bool("cached", false, "never ask the engine; expired answers count"),
		socket.Bypass:  flags.Bool("no-cache", false, "neither read nor write the cache"),
	}
	flags.String("max-age", "", "take no answer older than this `age`, such as 90s, 10m or 2d")
	allowStale := flags.Bool("allow-stale", false, "take an expired answer if the engine fails")
	similar := flags.Bool("similar", false, "take a cached answer to a rewording of the query")
	completeFlag(cmd, "tbs", "hour", "day", "week", "month", "year")
	completeFlag(cmd, "engine", engineIDs()...)

	return func() (socket.Request, error) {
		for mode, set := range modes {
			if *set && req.Cache != "" {
				return req, errors.New("give only one of --refresh, --cached and --no-cache")
			} else if *set {
				req.Cache = mode
			}
		}
		if flags.Changed("limit") {
			req.Limit = search.ClampLimit(req.Limit)
		}
		if flags.Changed("allow-stale") {
			req.AllowStale = allowStale
		}
		if flags.Changed("similar") {
			req.Similar = similar
		}
		var err error
		req.MaxAge, err = ageFlag(cmd, "max-age")
		return req, err
	}
}

// ageFlag returns the age in one of cmd's flags, in seconds, or nil if it was not given.
func ageFlag(cmd *cobra.Command, name string) (*float64, error) {
	flag := cmd.Flags().Lookup(name)
	if !flag.Changed {
		return nil, nil
	}
	text := flag.Value.String()
	// A bare number is seconds, as in a request. No other flag may take one: meant
	// as days, it would remove nearly everything.
	if _, err := strconv.ParseUint(text, 10, 64); err == nil && name == "max-age" {
		text += "s"
	}
	age, err := config.ParseDuration(text)
	if err != nil {
		return nil, fmt.Errorf("--%s is %s, but it %w", name, search.Quote(flag.Value.String()), err)
	}
	return new(age.Seconds()), nil
}

func (a *app) search(ctx context.Context, req socket.Request, asJSON bool) error {
	var reply socket.Reply
	var raw json.RawMessage
	var into any = &reply
	if asJSON {
		into = &raw
	}
	progress := a.errOut.Progress("Searching")
	client, err := a.client(ctx)
	if err == nil {
		err = client.Do(ctx, http.MethodPost, "/v1/search", req, into)
	}
	switch progress.Stop(); {
	case err != nil:
		failure := a.searchFailed(err, asJSON)
		a.printRelated(client.Related(ctx, req.Query, err))
		return failure
	case asJSON:
		a.out.Printf("%s\n", raw)
	default:
		a.printReply(&reply)
	}
	return nil
}

func (a *app) searchFailed(err error, asJSON bool) error {
	refusal, refused := errors.AsType[*socket.Error](err)
	if refused && asJSON {
		_ = a.out.JSON(refusal)
	}
	if a.printError(err); refused && refusal.StaleAvailable && !asJSON {
		a.errOut.Printf("An older answer is cached; --allow-stale shows it.\n")
	}
	return reported{err}
}
