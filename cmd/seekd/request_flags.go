package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

// requestFlags gives cmd the flags that a search and a read share. upstream is what a
// miss asks: "engine" or "site". The function that it returns sets those fields of req,
// and its origin.
func requestFlags(cmd *cobra.Command, upstream string) func(req *socket.Request) error {
	flags := cmd.Flags()
	modes := map[socket.CacheMode]*bool{
		socket.Refresh: flags.Bool("refresh", false, "ask the "+upstream+", and replace what is cached"),
		socket.Only:    flags.Bool("cached", false, "never ask the "+upstream+"; expired answers count"),
		socket.Bypass:  flags.Bool("no-cache", false, "neither read nor write the cache"),
	}
	flags.String("max-age", "", "take no answer older than this `age`, such as 90s, 10m or 2d")
	allowStale := flags.Bool("allow-stale", false, "take an expired answer if the "+upstream+" fails")
	allowSecrets := flags.Bool("allow-secrets", false, "send it although it holds a credential, and do not cache it")

	return func(req *socket.Request) (err error) {
		for mode, set := range modes {
			if *set && req.Cache != "" {
				return usageErrorf("give only one of --refresh, --cached and --no-cache")
			} else if *set {
				req.Cache = mode
			}
		}
		req.Origin = socket.Origin{Client: "cli", Project: projectPath(".")}
		req.AllowStale, req.AllowSecrets = ifGiven(cmd, "allow-stale", allowStale), *allowSecrets
		req.MaxAge, err = ageFlag(cmd, "max-age")
		return err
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
		return nil, usageErrorf("--%s is %s, but it %w", name, search.Quote(flag.Value.String()), err)
	}
	return new(age.Seconds()), nil
}
