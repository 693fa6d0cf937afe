// Package search holds what every part of seekd agrees on: a [Query], its
// [Result] rows, the [Engine] that turns one into the other, and the [Error]
// that says why it could not.
//
// An engine is a package below this one that exports a [Descriptor]. It
// translates a wire format and classifies failures, and never retries, caches
// or logs. [Descriptor.Open] adds what all engines need alike: the timeout, the
// cut to the limit, and the removal of secrets and unsafe text.
package search
