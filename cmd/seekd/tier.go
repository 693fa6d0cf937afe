package main

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"seekd/daemon/team"
	"seekd/daemon/team/valkey"
	"seekd/search"
	"seekd/socket"
)

func openTier(url string, password search.Secret, roots *x509.CertPool) (team.Tier, error) {
	return valkey.Open(url, password, roots)
}

func describeTier(t *socket.TierStatus) string {
	if !t.Available {
		return "not available, at " + search.Plain(t.URL)
	}
	return fmt.Sprintf("for %s, %s, at %s",
		cmp.Or(strings.Join(t.Engines, ", "), "no engine"), english.Plural(int(t.Hits), "hit", ""), search.Plain(t.URL))
}

// sharedFlag gives a command that removes entries the flag --shared.
func sharedFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("shared", false, "remove them from the team's shared tier too")
}

// describeSharedCleanup returns a line, or none. Entries that remain are a warning.
func describeSharedCleanup(done *socket.Cleanup) string {
	switch {
	case done.SharedRemoved != nil:
		return fmt.Sprintf("Removed %s from the shared tier. Other machines keep the copies that they have.\n", countEntries(*done.SharedRemoved))
	case done.SharedRemaining != nil && *done.SharedRemaining == 0:
		return "The shared tier has no such entry.\n"
	}
	return ""
}
