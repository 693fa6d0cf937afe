// Package team shares answers, pace and hold-offs among the daemons that name the
// same [Tier].
//
// [Team.Wrap] puts the tier before a source of searches. A miss takes the tier's
// answer, or waits for the daemon that holds the lease on the search, or takes the
// lease and makes the call. Wherever the tier fails, the miss goes on as if there
// were none, having lost at most valkey.timeout.
package team
