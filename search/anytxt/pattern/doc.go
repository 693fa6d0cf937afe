// Package pattern parses AnyTXT's search patterns and checks text against them.
// AnyTXT's index lists files that do not hold what was asked for, so every file
// that it lists is checked here.
//
// From the loosest binding to the tightest:
//
//	a | b    either
//	a & b    both, near each other
//	a b      both, anywhere
//	!a       not
//	(a)      a group
//	"a b"    a phrase, in which operators are text
//
// A term matches anywhere, inside words too, but never inside a longer number:
// 1.0.1 is not in 1.0.10. Case is ignored, as are Markdown's *, _ and `, and
// any run of white space is one space.
//
// Matching takes time in proportion to the text times the number of terms.
package pattern
