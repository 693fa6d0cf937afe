package config

import (
	"net/netip"
	"time"

	"seekd/search"
)

// Read is how pages are read.
type Read struct {
	Enabled bool
	TTL     time.Duration
	MaxSize int64
	Rate    float64 // requests a second to one host; 0 for no pacing
	// AllowPrivate holds host names in lower case, addresses and CIDR ranges.
	AllowPrivate []string
	Via          string // [ViaDirect], [ViaAuto] or [ViaFastCRW]
	Shared       bool
}

// The values of read.via.
const (
	ViaDirect  = "direct"
	ViaAuto    = "auto"
	ViaFastCRW = "fastcrw"
)

func rulesTable(engines []search.Descriptor) []*Setting {
	domain := expecting(search.ParseDomain, "a name such as example.com, with no port or path")
	return []*Setting{{
		Key: "engines", Help: "The engines that may be used; empty for any.",
		scope: rule, guard: fewerEngines, isList: true, bind: field(listOf(engineID(engines)), func(s *Settings) *[]string { return &s.AllowedEngines }),
	}, {
		Key: "block_words", Help: "Text that may not leave the machine, in any case.",
		scope: rule, guard: union, isList: true, bind: field(listOf(anyText), func(s *Settings) *[]string { return &s.BlockWords }),
	}, {
		Key: "block_sites", Help: "Domains that are left out of results and cannot be read.",
		scope: rule, guard: union, isList: true, bind: field(listOf(domain), func(s *Settings) *[]string { return &s.BlockSites }),
	}}
}

func readTable() []*Setting {
	via := oneOf(ViaDirect, ViaAuto, ViaFastCRW)
	return []*Setting{{
		Key: "read.enabled", Default: "true", Help: "Let callers read pages.",
		scope: rule, guard: lastOf(boolean, true, false), bind: field(boolean, func(s *Settings) *bool { return &s.Read.Enabled }),
	}, {
		Key: "read.ttl", Default: "15m", Help: "How long a page is fresh, unless its site says longer.",
		scope: perCaller, bind: field(ParseDuration, func(s *Settings) *time.Duration { return &s.Read.TTL }),
	}, {
		Key: "read.max_size", Default: "256MiB", Help: "The size past which the oldest pages go.",
		scope: bound, guard: larger(size), bind: field(size, func(s *Settings) *int64 { return &s.Read.MaxSize }),
	}, {
		Key: "read.rate", Default: "4", Help: "Requests a second to one host; 0 for no pacing.",
		scope: rule, guard: slower(), bind: field(rate, func(s *Settings) *float64 { return &s.Read.Rate }),
	}, {
		Key: "read.allow_private", Help: "Hosts and CIDR ranges that may be read although they are not public.",
		scope: rule, guard: intersection, isList: true, bind: field(listOf(hostOrRange), func(s *Settings) *[]string { return &s.Read.AllowPrivate }),
	}, {
		Key: "read.via", Default: ViaDirect, Help: "Who fetches pages: direct, fastcrw, or auto for fastCRW when seekd cannot.",
		scope: rule, guard: lastOf(via, ViaFastCRW, ViaAuto, ViaDirect), bind: field(via, func(s *Settings) *string { return &s.Read.Via }),
	}, {
		Key: "read.shared", Default: "false", Help: "Let TCP callers and the system service's members read public pages.",
		scope: rule, guard: lastOf(boolean, true, false), bind: field(boolean, func(s *Settings) *bool { return &s.Read.Shared }),
	}}
}

// budget declares a limit on an engine's calls, which is nil when it is not set.
func budget(key, period string, at func(*Settings) **int) *Setting {
	return &Setting{
		Key: key, Help: "Calls in a calendar " + period + ", at most.",
		scope: rule, guard: highest(count, func(n int) int { return -n }),
		bind: func(s *Settings, text string) (string, error) {
			if text == "" {
				return "", nil
			}
			*at(s) = new(int)
			return field(count, func(s *Settings) *int { return *at(s) })(s, text)
		},
	}
}

func hostOrRange(s string) (string, error) {
	if prefix, err := netip.ParsePrefix(s); err == nil {
		return prefix.Masked().String(), nil
	}
	return expecting(search.ParseDomain, "a host with no port, or a range such as 10.0.0.0/8")(s)
}

// ActivityKept returns how long the activity log keeps a line. Zero means that there is no log.
func (s *Settings) ActivityKept() time.Duration { return min(s.ActivityKeep, s.Cache.Keep) }
