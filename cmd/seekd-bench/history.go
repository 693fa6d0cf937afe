package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"seekd/socket"
)

func (b *bench) recall() {
	for _, s := range b.sites {
		samples := b.alternate(
			timed(20, func() {
				words := newWriter(rand.Uint64()).text(2, 4)
				if reply := must(s.client.Recall(context.Background(), socket.RecallRequest{Query: words})); len(reply.Data.Results) == 0 && s.entries >= 10_000 {
					check(fmt.Errorf("recall found nothing for %q", words))
				}
			}),
			timed(100, func() {
				s.search(socket.Request{Query: "what is " + query(rand.IntN(s.entries)) + "?", Similar: new(true)}, socket.Similar)
			}))
		s.report("Recall", lasting(samples[0].p50), under(lasting(50*time.Millisecond)))
		s.report("A `similar` hit", lasting(samples[1].p50), under(lasting(2*time.Millisecond)))
	}
}
