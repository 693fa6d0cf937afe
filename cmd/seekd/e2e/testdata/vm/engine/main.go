// Engine is the stand-in fastCRW of the virtual machine. It requires the key in
// its argument, prints its URL, and then a line for each search that it answers.
package main

import (
	"fmt"
	"net/http"
	"os"

	"seekd/search"
	"seekd/search/searchtest"
)

func main() {
	server := searchtest.NewFastCRW()
	server.RequireKey(os.Args[1])
	server.Respond(func(w http.ResponseWriter, _ *http.Request, q search.Query) {
		fmt.Println(q.Text)
		server.WriteRows(w, searchtest.Rows(q))
	})
	fmt.Println(server.URL)
	select {}
}
