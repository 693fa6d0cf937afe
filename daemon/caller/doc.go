// Package caller says who is calling, and which settings and engines are theirs.
//
// One daemon serves many callers, each with variables of its own. A [Resolver]
// gives each a [Config], which has an [Engine] for each engine, usable or not.
package caller
