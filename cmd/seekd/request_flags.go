package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

// requestFlags gives cmd the flags of a search. The function that it returns
// gives the request that they make, without its query.
func requestFlags(cmd *cobra.Command) func() (socket.Request, error) {
	flags := cmd.Flags() // none has a short form, which would swallow a word such as -error
	limit := flags.Int("limit", 0, "how many results, clamped to 1..20 (default 8)")
	lang := flags.String("lang", "", "a language `tag`, such as en or pt-BR")
	tbs := flags.String("tbs", "", "only the past `period`: hour, day, week, month or year")
	engine := flags.String("engine", "", "the engine's `id`; seekd status --all lists them")
	sites := flags.StringSlice("site", nil, "only results from this `domain` and its subdomains; may be repeated")
	excluded := flags.StringSlice("exclude-site", nil, "no results from this `domain` or its subdomains; may be repeated")
	similar := flags.Bool("similar", false, "take a cached answer to a rewording of the query")
	completeFlag(cmd, "tbs", "hour", "day", "week", "month", "year")
	completeFlag(cmd, "engine", engineIDs()...)
	common := commonFlags(cmd, "engine")

	return func() (socket.Request, error) {
		req, err := common()
		req.Lang, req.TBS, req.Engine, req.Sites, req.ExcludeSites = *lang, search.Period(*tbs), *engine, *sites, *excluded
		if flags.Changed("limit") {
			req.Limit = search.ClampLimit(*limit)
		}
		if flags.Changed("similar") {
			req.Similar = similar
		}
		return req, err
	}
}

// commonFlags gives cmd the flags that a search and a read share. server is what a
// miss asks: "engine" or "site". The function that it returns gives a request with
// those fields and its origin set.
func commonFlags(cmd *cobra.Command, server string) func() (socket.Request, error) {
	flags := cmd.Flags()
	modes := map[socket.CacheMode]*bool{
		socket.Refresh: flags.Bool("refresh", false, "ask the "+server+", and replace what is cached"),
		socket.Only:    flags.Bool("cached", false, "never ask the "+server+"; expired answers count"),
		socket.Bypass:  flags.Bool("no-cache", false, "neither read nor write the cache"),
	}
	flags.String("max-age", "", "take no answer older than this `age`, such as 90s, 10m or 2d")
	allowStale := flags.Bool("allow-stale", false, "take an expired answer if the "+server+" fails")
	allowSecrets := flags.Bool("allow-secrets", false, "send it although it holds a credential, and do not cache it")

	return func() (req socket.Request, err error) {
		req.Origin, req.AllowSecrets = socket.Origin{Client: "cli", Project: projectPath(".")}, *allowSecrets
		for mode, set := range modes {
			if *set && req.Cache != "" {
				return req, errors.New("give only one of --refresh, --cached and --no-cache")
			} else if *set {
				req.Cache = mode
			}
		}
		if flags.Changed("allow-stale") {
			req.AllowStale = allowStale
		}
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
