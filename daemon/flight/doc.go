// Package flight makes one call for each key, however many callers want its result.
//
// A [Group] differs from singleflight in what happens when callers leave. A caller who
// leaves never fails the others. A flight that everyone has left is cancelled,
// unless it has called [Flight.Commit]: a request that was sent has been paid
// for, so it runs to its end.
package flight
