// Package valkey is the daemon's shared tier on Valkey or Redis, alone or as a
// cluster. The contract of its methods is that of team.Tier.
//
// A name has up to three keys, each of which expires:
//
//	seekd:{NAME}           its value
//	seekd:{NAME}:lease     the holder of its lease
//	seekd:{NAME}:bookings  a sorted set of times on the server's clock
package valkey
