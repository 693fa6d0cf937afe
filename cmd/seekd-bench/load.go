package main

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A load is clients that each repeat cached searches as fast as they are
// answered. It speaks bare HTTP, so that it costs less than any server.
type load struct {
	address     string // a socket's path, or host:port
	header      string // lines beyond the usual
	connections int
	batch       int // searches in a request; 0 for POST /v1/search
	searches    []known
}

func dial(address string) (net.Conn, error) {
	if strings.HasPrefix(address, "/") {
		return net.Dial("unix", address)
	}
	return net.Dial("tcp", address)
}

// lasting returns the turn of a load that runs for so long.
func (l load) lasting(d time.Duration) func() sample {
	return func() sample {
		times, errs := make([][]time.Duration, l.connections), make([]error, l.connections)
		var wg sync.WaitGroup
		began := time.Now()
		for i := range l.connections {
			wg.Go(func() {
				errs[i] = l.drive(func() known { return l.searches[rand.IntN(len(l.searches))] }, func(took time.Duration) bool {
					times[i] = append(times[i], took)
					return time.Since(began) < d
				})
			})
		}
		wg.Wait()
		seconds, all := time.Since(began).Seconds(), slices.Concat(times...)
		check(errors.Join(errs...))
		return summarize(all, float64(len(all)*max(l.batch, 1))/seconds)
	}
}

// warm makes each search once.
func (l load) warm() {
	i := -1
	check(l.drive(func() known { i++; return l.searches[i] }, func(time.Duration) bool { return i+1 < len(l.searches) }))
}

// drive makes requests on one connection until more returns false.
func (l load) drive(next func() known, more func(took time.Duration) bool) error {
	conn, err := dial(l.address)
	if err != nil {
		return err
	}
	defer conn.Close()
	asked, buf := make([]known, max(l.batch, 1)), make([]byte, 128<<10)
	for {
		for i := range asked {
			asked[i] = next()
		}
		began := time.Now()
		if _, err := conn.Write(l.appendRequest(buf[:0], asked)); err != nil {
			return err
		}
		body, err := readReply(conn, buf)
		took := time.Since(began)
		if err == nil {
			err = checkHits(body, asked)
		}
		if err != nil || !more(took) {
			return err
		}
	}
}

func (l load) appendRequest(b []byte, asked []known) []byte {
	route, before, after := "/v1/search", "", ""
	if l.batch > 0 {
		route, before, after = "/v1/search/batch", `{"requests":[`, "]}"
	}
	size := len(before) + len(after) + len(asked) - 1
	for _, k := range asked {
		size += len(k.body)
	}
	b = append(append(b, "POST "...), route...)
	b = append(append(b, " HTTP/1.1\r\nHost: seekd\r\nContent-Type: application/json\r\n"...), l.header...)
	b = strconv.AppendInt(append(b, "Content-Length: "...), int64(size), 10)
	b = append(append(b, "\r\n\r\n"...), before...)
	for _, k := range asked {
		b = append(append(b, k.body...), ',')
	}
	return append(b[:len(b)-1], after...)
}

// readReply reads one reply into buf, and returns its body.
func readReply(conn net.Conn, buf []byte) ([]byte, error) {
	n, err := conn.Read(buf)
	head, _, _ := bytes.Cut(buf[:n], []byte("\r\n\r\n"))
	_, length, _ := bytes.Cut(head, []byte("Content-Length: "))
	length, _, _ = bytes.Cut(length, []byte("\r"))
	size, sizeErr := strconv.Atoi(string(length))
	if err = errors.Join(err, sizeErr); err != nil || !bytes.HasPrefix(head, []byte("HTTP/1.1 200")) {
		return nil, errors.Join(fmt.Errorf("the reply is %.300q", buf[:n]), err)
	}
	start := len(head) + len("\r\n\r\n")
	_, err = io.ReadFull(conn, buf[n:start+size])
	return buf[start : start+size], err
}

// checkHits checks that body has a hit for each search, with its own results.
func checkHits(body []byte, asked []known) error {
	for _, k := range asked {
		head, rest, _ := bytes.Cut(body, []byte(`"results":`))
		if !bytes.Contains(head, []byte(`"status":"hit"`)) || len(rest) < k.size || crc32.ChecksumIEEE(rest[:k.size]) != k.sum {
			return fmt.Errorf("the reply to %s is %.300q", k.body, body)
		}
		body = rest[k.size:]
	}
	return nil
}
