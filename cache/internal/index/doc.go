// Package index finds the records of a store by their words. It is an inverted
// index that lives in the store's own file, and holds hashes but no text.
//
// A record is indexed as one or more documents. The documents of one write form
// a segment, which is written in the same transaction and never changed.
// [Index.Tidy] merges small segments, and rewrites those whose records are gone.
//
// A hit is only a candidate, which the caller reads and checks with
// [Query.Match]. So a hash collision or a stale document costs a read, and damage
// costs a miss, but neither gives a wrong answer.
//
// The index has its own version, which includes that of package match. When it
// differs from the file's, all segments are obsolete, and [Backlog] tells the
// caller which records to index again.
//
// Keys in the bucket, where a segment's ID is 8 bytes:
//
//	ID 'a'            the segment's header
//	ID 'd' n          its nth group of documents
//	ID 'p' last term  terms in rising order, each with its postings
//	0xff              the manifest: version, valid IDs, and the backlog
package index
