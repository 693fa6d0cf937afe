package config

import (
	"cmp"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"seekd/search"
)

// table declares every setting.
func table(engines []search.Descriptor) []*Setting {
	lang := expecting(search.ParseLang, "a language tag such as en or pt-BR, or auto or all")
	period := expecting(search.ParsePeriod, "hour, day, week, month or year")
	settings := []*Setting{{
		Key: "engine", Help: "The engine for searches that name none.",
		scope: perRequest, bind: field(engineID(engines), func(s *Settings) *string { return &s.DefaultEngine }),
	}, {
		Key: "limit", Default: strconv.Itoa(search.DefaultLimit), Help: "Rows for searches that do not say, from 1 to 20.",
		scope: perRequest, bind: field(limit, func(s *Settings) *int { return &s.Limit }),
	}, {
		Key: "lang", Help: "The language for searches that do not say, such as en or pt-BR.",
		scope: perRequest, bind: field(lang, func(s *Settings) *string { return &s.Lang }),
	}, {
		Key: "tbs", Help: "The period for searches that do not say: hour, day, week, month or year.",
		scope: perRequest, bind: field(period, func(s *Settings) *search.Period { return &s.TBS }),
	}, {
		Key: "allow_stale", Default: "false", Help: "Answer with an expired entry when the engine fails.",
		scope: perRequest, bind: field(boolean, func(s *Settings) *bool { return &s.AllowStale }),
	}, {
		Key: "similar", Default: "false", Help: "Let a cached rewording of the query answer a miss.",
		scope: perRequest, bind: field(boolean, func(s *Settings) *bool { return &s.Similar }),
	}, {
		Key: "offline", Default: "false", Help: "Answer every search and read from the cache alone.",
		scope: perRequest, bind: field(boolean, func(s *Settings) *bool { return &s.Offline }),
	}, {
		Key: "socket", Help: "The daemon's socket, if not in the usual place. After a change, restart a service or seekd serve.",
		isPath: true, bind: field(anyText, func(s *Settings) *string { return &s.Socket }),
	}, {
		Key: "autostart", Default: "true", Help: "Start a daemon when a client finds none.",
		bind: field(boolean, func(s *Settings) *bool { return &s.Autostart }),
	}, {
		Key: "idle_exit", Default: "30m", Help: "How long a self-started daemon stays with no request; 0 for ever.",
		bind: field(ParseDuration, func(s *Settings) *time.Duration { return &s.IdleExit }),
	}, {
		Key: "proxy", Help: "The proxy for all engines. It overrides https_proxy and http_proxy.",
		scope: perOwner, carries: proxied("http", "https"), bind: field(proxyURL, func(s *Settings) *string { return &s.Network.Proxy }),
	}, {
		Key: "https_proxy", Aliases: []string{"HTTPS_PROXY", "https_proxy"}, Help: "The proxy for engines at an https URL.",
		scope: perOwner, carries: proxied("https"), bind: field(proxyURL, func(s *Settings) *string { return &s.Network.HTTPSProxy }),
	}, {
		Key: "http_proxy", Aliases: []string{"HTTP_PROXY", "http_proxy"}, Help: "The proxy for engines at an http URL.",
		scope: perOwner, carries: proxied("http"), bind: field(proxyURL, func(s *Settings) *string { return &s.Network.HTTPProxy }),
	}, {
		Key: "all_proxy", Aliases: []string{"ALL_PROXY", "all_proxy"}, Help: "The proxy where none of those is set.",
		scope: perOwner, carries: proxied("http", "https"), bind: field(proxyURL, func(s *Settings) *string { return &s.Network.AllProxy }),
	}, {
		Key: "no_proxy", Aliases: []string{"NO_PROXY", "no_proxy"}, Help: "Hosts to reach without the proxy. Loopback never uses it.",
		scope: perCaller, bind: field(hosts, func(s *Settings) *string { return &s.Network.NoProxy }),
	}, {
		Key: "ca_file", Help: "A PEM file of certificates to trust beside the system's.",
		scope: perOwner, carries: usesTLS, isPath: true, bind: field(caFile, func(s *Settings) *string { return &s.Network.CAFile }),
	}, {
		Key: "cache.dir", Help: "The folder of cache.db.",
		scope: fixed, isPath: true, bind: field(anyText, func(s *Settings) *string { return &s.Cache.Dir }),
	}, {
		Key: "cache.ttl", Default: "24h", Help: "How long an answer is fresh, at most.",
		scope: perCaller, bind: field(ParseDuration, func(s *Settings) *time.Duration { return &s.Cache.TTL }),
	}, {
		Key: "cache.keep", Default: "30d", Help: "How long an answer stays, fresh or not.",
		scope: bound, guard: larger(ParseDuration), bind: field(positiveDuration, func(s *Settings) *time.Duration { return &s.Cache.Keep }),
	}, {
		Key: "cache.max_size", Default: "256MiB", Help: "The size past which the oldest answers go.",
		scope: bound, guard: larger(size), bind: field(size, func(s *Settings) *int64 { return &s.Cache.MaxSize }),
	}, {
		Key: "activity.keep", Default: "30d", Help: "How long seekd log keeps a line, and never past cache.keep; 0 for no log.",
		scope: bound, guard: larger(ParseDuration), bind: field(ParseDuration, func(s *Settings) *time.Duration { return &s.ActivityKeep }),
	}, {
		Key: "log.level", Default: "info", Help: "debug, info, warn or error. Only debug logs queries.",
		bind: field(expecting(logLevel, "debug, info, warn or error"), func(s *Settings) *slog.Level { return &s.LogLevel }),
	}}
	settings = slices.Concat(rulesTable(engines), settings, readTable(), tcpTable(), remoteTable(), valkeyTable())
	for i, d := range engines {
		for _, setting := range engineTable(d, func(s *Settings) *Engine { return s.Engines[i] }) {
			setting.Key, setting.Engine, setting.scope = d.ID+"."+setting.Key, d.ID, cmp.Or(setting.scope, perOwner)
			if d.Pick != nil {
				setting.scope = perCaller // it only chooses, as a request may
			}
			settings = append(settings, setting)
		}
	}
	return settings
}

// engineTable declares the settings of the engine that d describes and of locates.
func engineTable(d search.Descriptor, of func(*Settings) *Engine) (settings []*Setting) {
	if d.Pick == nil {
		settings = append(settings, &Setting{
			Key: "url", Aliases: strings.Fields(d.URLVar), Default: d.URL, Help: "Where the engine is.",
			setsUp: true, inCacheKey: true, bind: field(engineURL, func(s *Settings) *string { return &of(s).URL }),
		}, &Setting{
			Key: "rate", Default: strconv.FormatFloat(d.Rate, 'g', -1, 64), Help: "Searches a second, at most; 0 for no pacing.",
			bind: field(rate, func(s *Settings) *float64 { return &of(s).Rate }),
		}, &Setting{
			Key: "concurrency", Default: strconv.Itoa(d.Concurrency), Help: "Searches at once, at most; 0 for no bound.",
			bind: field(count, func(s *Settings) *int { return &of(s).Concurrency }),
		})
	}
	if d.Pick == nil && !d.Local {
		settings = append(settings, &Setting{
			Key: "cache_id", Help: "A name that stands for the URL in the cache, for one server with two addresses.",
			inCacheKey: true, bind: field(anyText, func(s *Settings) *string { return &of(s).CacheID }),
		}, &Setting{
			Key: "store", Default: strconv.FormatBool(d.MayStore), Help: "Keep its answers on disk.",
			bind: field(boolean, func(s *Settings) *bool { return &of(s).Store }),
		},
			budget("daily_limit", "day", func(s *Settings) **int { return &of(s).DailyLimit }),
			budget("monthly_limit", "month", func(s *Settings) **int { return &of(s).MonthlyLimit }))
	}
	if d.KeyVar != "" {
		settings = append(settings, &Setting{
			Key: "key", Aliases: append([]string{d.KeyVar}, d.OtherKeyVars...), Secret: true, Help: "Its API key.",
			setsUp: true, bind: field(secret, func(s *Settings) *search.Secret { return &of(s).Key }),
		})
	}
	for _, option := range d.Options {
		settings = append(settings, &Setting{
			Key: option.Name, Aliases: option.Vars, Default: option.Default, Help: option.Help,
			setsUp: true, inCacheKey: option.ChangesResults,
			bind: func(s *Settings, text string) (_ string, err error) {
				if option.Parse != nil && text != "" {
					text, err = option.Parse(text)
				}
				of(s).Options[option.Name] = text
				return text, err
			},
		})
		if option.PerRequest {
			settings[len(settings)-1].scope = perRequest
		}
	}
	return settings
}
