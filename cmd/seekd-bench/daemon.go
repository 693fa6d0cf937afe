package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"seekd/socket"
)

const connections = 32

func (s *site) load() load {
	return load{address: s.socket, connections: connections, searches: s.known}
}

func (b *bench) hits() {
	const perSite = 5
	loads := []load{b.sites[0].peer(b.sites[0].typical())}
	for _, s := range b.sites {
		batches, alone := s.load(), s.load()
		batches.batch, alone.connections = 8, 1
		loads = append(loads, s.load(), batches, alone, s.nginx(), s.peer(s.known))
	}
	syscall.Sync() // of nginx's files, which would else be written back during someone's turn
	var contenders []func() sample
	for _, l := range loads {
		contenders = append(contenders, l.lasting(b.turn))
		l.batch = 0
		l.warm() // the system may have taken idle pages back meanwhile
	}
	samples := b.alternate(contenders...)
	empty, small := samples[0], samples[1]
	for i, s := range b.sites {
		ours := samples[1+perSite*i:]
		single, batches, alone, nginx, inMap := ours[0], ours[1], ours[2], ours[3], ours[4]
		s.compare("Hits, 32 connections", perSecond(single.rate), "empty handler", perSecond(empty.rate), atLeast(0.9))
		s.compare("Their p99", lasting(single.p99), "empty handler", lasting(empty.p99), atMost(1.25))
		s.compare("Hits, 32 connections", perSecond(single.rate), "a Go map", perSecond(inMap.rate), target{})
		s.compare("Hits, 32 connections", perSecond(single.rate), "nginx", perSecond(nginx.rate), target{})
		s.compare("Hits in batches of 8", perSecond(batches.rate), "nginx", perSecond(nginx.rate), atLeast(2))
		s.report("A hit, one connection", lasting(alone.p50), target{})
		if i > 0 {
			s.compare("Hits, 32 connections", perSecond(single.rate), "small cache", perSecond(small.rate), atLeast(0.85))
			s.compare("Their median", lasting(single.p50), "small cache", lasting(small.p50), atMost(1.15))
		}
	}
}

func (b *bench) idle() {
	var before []time.Duration
	for _, s := range b.sites {
		s.load().lasting(b.turn)()
		before = append(before, cpuTime(s.daemon))
	}
	rest := 10 * b.turn
	time.Sleep(rest)
	for i, s := range b.sites {
		percent := 100 * (cpuTime(s.daemon) - before[i]).Seconds() / rest.Seconds()
		s.report("Idle after load: RssAnon", sized(memory(s.daemon, "RssAnon")), under(sized(25e6)))
		s.report("Idle: CPU", figure{percent, fmt.Sprintf("%.3f%%", percent)}, under(figure{0.1, "0.1%"}))
		var replies int64
		for _, k := range s.known {
			replies += int64(k.size)
		}
		file := must(os.Stat(s.cachePath())).Size()
		s.compare("Disk per entry, with indexes", sized(file/int64(s.entries)), "its results", sized(replies/int64(s.entries)), atMost(2))
	}
}

func (b *bench) starts() {
	for _, s := range append([]*site{b.newSite(0)}, b.sites...) {
		first := b.alternate(func() sample {
			if s.stop(); s.entries == 0 {
				check(os.Remove(s.cachePath()))
			}
			return timed(1, func() {
				s.serve()
				s.search(socket.Request{Query: query(0)}, socket.Hit, socket.Miss)
			})()
		})[0]
		s.report("Start to first answer", lasting(first.p50), under(lasting(50*time.Millisecond)))
	}
}

// search makes a search that must be answered in one of the given ways.
func (s *site) search(req socket.Request, statuses ...socket.CacheStatus) {
	reply := must(s.client.Search(context.Background(), req))
	if !slices.Contains(statuses, reply.Cache.Status) || len(reply.Data.Results) != 8 || len(reply.Warnings) > 0 {
		check(fmt.Errorf("%q: %+v, %d rows, warnings %q", req.Query, reply.Cache, len(reply.Data.Results), reply.Warnings))
	}
}

func (b *bench) misses() {
	for _, s := range b.sites {
		samples := b.alternate(
			timed(100, func() { s.search(socket.Request{Query: s.newQuery()}, socket.Miss) }),
			timed(100, func() {
				reply, err := http.Post(s.engine.URL+"/v1/search", "application/json", strings.NewReader(`{"query":"`+s.newQuery()+`","limit":8}`))
				check(err)
				defer reply.Body.Close()
				contain(must(io.ReadAll(reply.Body)), `"position":8`)
			}))
		s.report("What a miss adds, the disk's sync included", lasting(samples[0].p50-samples[1].p50), under(lasting(4*time.Millisecond)))

		// With the bound at its size, each miss evicts. The hits are on the newer half.
		status := must(s.client.Status(context.Background()))
		s.set("cache.max_size", strconv.FormatInt(status.Cache.Bytes, 10))
		hits := s.load()
		hits.searches = s.known[s.entries/2:]
		busy := b.alternate(func() sample { return s.whileMissing(hits.lasting(b.turn)) })[0]
		s.report("Hits during 50 stores and evictions a second: p99", lasting(busy.p99), under(lasting(2*time.Millisecond)))
		if _, err := s.client.Search(context.Background(), socket.Request{Query: query(1), Cache: socket.Only}); err == nil {
			check(errors.New("nothing was evicted"))
		}
		s.set("cache.max_size", "4GiB")
	}
}

// whileMissing makes a new search every 20 ms during a turn.
func (s *site) whileMissing(turn func() sample) sample {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	done, failed := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for err == nil {
			select {
			case <-done:
				failed <- nil
				return
			case <-ticker.C:
				_, err = s.client.Search(context.Background(), socket.Request{Query: s.newQuery()})
			}
		}
		failed <- err
	}()
	measured := turn()
	close(done)
	check(<-failed)
	return measured
}
