package term

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"seekd/socket"
)

// DescribeCache gives the size and place of the cache.
func DescribeCache(c socket.CacheSummary) string {
	return fmt.Sprintf("%s, %s of %s, in %s", english.Plural(c.Entries, "entry", "entries"),
		humanize.IBytes(uint64(c.Bytes)), humanize.IBytes(uint64(c.MaxBytes)), c.Path)
}

// DescribeMode says whose a daemon is.
func DescribeMode(mode socket.Mode) string {
	switch mode {
	case socket.SystemService:
		return "the system's service"
	case socket.UserService:
		return "your own service"
	case socket.SelfStarted:
		return "your own, started by a client"
	default:
		return "run in the foreground"
	}
}
