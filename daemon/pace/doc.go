// Package pace keeps calls to a server under its limits.
//
// A [Limiter] lets calls through in order, at a rate and with a bound on calls at
// once, and none during a hold-off. Urgent calls go first, and are refused if
// their turn is over [MaxWait] away. The others wait as long as it takes.
//
// A [Registry] has one limiter for each name, and can keep their recent calls and
// hold-offs in a file, so that a restart does not begin the count anew.
package pace
