// Package search defines the types that all of seekd shares: a [Query], its
// [Result] rows, the [Engine] that turns one into the other, and the [Error]
// that says why it could not.
//
// An engine is a package below this one that exports a [Descriptor]. It
// translates a wire format and classifies failures, and never retries, caches
// or logs. [Descriptor.Open] adds what all engines need alike: the timeout, the
// site filter, the limit on rows, and the removal of secrets and unsafe text.
package search
