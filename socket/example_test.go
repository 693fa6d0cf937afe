package socket_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"seekd/daemon/daemontest"
	"seekd/search"
	"seekd/search/searchtest"
	"seekd/socket"
)

func ExampleClient() {
	// A real daemon before a stand-in fastCRW. In a program, the zero Client finds
	// or starts the user's own.
	engine := searchtest.NewFastCRW()
	defer engine.Close()
	daemon, err := daemontest.Start(engine.URL)
	if err != nil {
		log.Panic(err)
	}
	defer daemon.Close()
	client := &socket.Client{Path: daemon.Socket}
	defer client.Close()

	for range 2 {
		reply, err := client.Search(context.Background(), socket.Request{Query: "go bbolt", Limit: 3})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(reply.Cache.Status, reply.Data.Results[0].Title)
	}

	engine.Respond(searchtest.RateLimited(0))
	_, err = client.Search(context.Background(), socket.Request{Query: "something else"})
	if refusal, ok := errors.AsType[*socket.Error](err); ok && refusal.Code == search.RateLimited {
		fmt.Println(refusal)
	}
	// Output:
	// miss Result 1 for go bbolt
	// hit Result 1 for go bbolt
	// fastCRW 429 rate_limited: Rate limited
}
