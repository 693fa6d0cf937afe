// Package cache keeps answers in one bbolt file. It knows how old an entry is,
// but not what is fresh enough: that is the daemon's policy.
//
// The file, format 1, has these buckets:
//
//	meta      "format", and the clock
//	state     small records of the daemon's, such as hold-offs and counts
//	entries   stamp + ID → entry; in order of age, so eviction takes from the front
//	keys      ID → stamp
//	terms     stamp + ID → hashes of the entry's words, for [Cache.Recall]
//	families  hash of the query without its wording + stamp + ID, for [Cache.Similar]
//
// An ID is 16 bytes of the key's SHA-256. A stamp is the fetch time on a clock
// that is never set back. Every value that is served has a checksum.
//
// A [Cache] outlives its file. bbolt answers damage with panics, faults and
// wrong values, so every transaction is guarded: a bad value is a miss, and a
// bad file is set aside for a new one. With no usable file, reads miss, writes
// say why, and each write tries again.
//
// Deleted text stays in bbolt's free pages. Only [Cache.Compact] and
// [Cache.Clear], which replace the file, get rid of it.
package cache
