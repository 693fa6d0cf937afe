// Package match compares texts by their words. All its functions are pure.
//
// [Words], [Stem] and [QueryStems] split text into the terms by which it is
// found. Case, accents and character width are ignored. A version (1.0.1) and a
// name such as c++ or c# is one word. Scripts that are written without spaces give
// overlapping pairs of characters, which needs no dictionary.
//
// [Rank] scores the passages of a document as answers to a query, and [Snippet]
// cuts a short text around the best of them.
//
// [ParseQuestion] and [Question.Same] decide whether two queries ask the same
// question in other words.
package match
