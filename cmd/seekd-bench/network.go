package main

import (
	"context"
	"crypto/rand"
	"net"
	"strings"
	"time"

	"seekd/socket"
)

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// restartWith restarts the daemon with more variables, until undo is called.
func (s *site) restartWith(env ...string) (undo func()) {
	s.stop()
	s.daemon = s.server(s.socket, append(env, s.env...), s.binary, "serve")
	must(s.client.Health(context.Background()))
	return func() {
		s.stop()
		s.serve()
	}
}

func (b *bench) tcp() {
	for _, s := range b.sites {
		overTCP, token := s.load(), rand.Text()
		overTCP.address, overTCP.header = freeAddress(), "Authorization: Bearer "+token+"\r\n"
		undo := s.restartWith("SEEKD_TCP_LISTEN="+overTCP.address, "SEEKD_TCP_TOKEN="+token)
		samples := b.alternate(overTCP.lasting(b.turn), s.load().lasting(b.turn))
		s.compare("Hits over TCP, 32 connections", perSecond(samples[0].rate), "the socket", perSecond(samples[1].rate), target{})
		undo()
	}
}

// valkey times searches that another daemon has made, and this one has not.
func (b *bench) valkey() {
	address := freeAddress()
	_, port, _ := strings.Cut(address, ":")
	b.server(address, nil, "valkey-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", b.dir)
	shared := []string{"SEEKD_VALKEY_URL=redis://" + address, "SEEKD_FASTCRW_CACHE_ID=bench", "SEEKD_VALKEY_TIMEOUT=10s"}
	teammate := b.newSite(0)
	teammate.restartWith(shared...)
	for _, s := range b.sites {
		undo, calls := s.restartWith(shared...), s.engine.Calls()
		hit := b.alternate(func() sample {
			var queries []string
			for range 100 {
				queries = append(queries, teammate.newQuery())
				teammate.search(socket.Request{Query: queries[len(queries)-1]}, socket.Miss)
			}
			return timed(len(queries), func() {
				s.search(socket.Request{Query: queries[0]}, socket.Hit)
				queries = queries[1:]
			})()
		})[0]
		wantCalls(s.engine, calls)
		s.report("A hit from Valkey, stored locally too", lasting(hit.p50), under(lasting(2*time.Millisecond)))
		undo()
	}
}
