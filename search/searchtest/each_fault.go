package searchtest

import (
	"net/http"

	"seekd/search"
)

// EachFault visits the ways in which [ConformFaults] has a server misbehave, each
// with the kind of error that it must give.
func EachFault(visit func(name string, respond Responder, kind search.Kind)) {
	for _, f := range faults() {
		visit(f.name, func(w http.ResponseWriter, r *http.Request, _ search.Query) { f.serve(w, r) }, f.kind)
	}
}
