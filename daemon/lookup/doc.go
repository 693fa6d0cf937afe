// Package lookup answers a request from the cache or from its source. It holds
// the cache modes, freshness, and stale and similar answers, and knows no HTTP.
//
// A search flows one way: [Searches.Cached] looks in the cache, [Searches.Fetch]
// joins or begins the key's one flight, and that flight looks once more, asks the
// source, and stores the answer before anyone has it.
package lookup
