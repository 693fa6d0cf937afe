package main

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A load is clients that each repeat cached searches as fast as they are
// answered. It speaks bare HTTP, so that it costs less than any server.
type load struct {
	socket   string
	batch    int // searches in a request; 0 for POST /v1/search
	searches []known
}

const connections = 32

// dial returns a connection that Go's own poller knows nothing of.
func dial(path string) (fd int) {
	conn := must(net.Dial("unix", path))
	defer conn.Close()
	check(must(conn.(syscall.Conn).SyscallConn()).Control(func(original uintptr) { fd = must(unix.Dup(int(original))) }))
	return fd
}

// rate returns the turn of a load that runs for so long, in searches a second.
func (l load) rate(d time.Duration) turn {
	return func() float64 {
		began := time.Now()
		requests := l.drive(func() known { return l.searches[rand.IntN(len(l.searches))] }, func() bool { return time.Since(began) < d })
		return float64(requests*max(l.batch, 1)) / time.Since(began).Seconds()
	}
}

// warm makes each search once.
func (l load) warm() {
	left := l.searches
	l.drive(func() (k known) { k, left = left[0], left[1:]; return k }, func() bool { return len(left) > 0 })
}

// An exchange is one connection's request, until its reply is whole.
type exchange struct {
	asked []known
	reply []byte
}

// drive keeps every connection busy for as long as more says, and returns the
// number of requests. It never sleeps: a server that has to wake the load's
// core pays more for that, in a virtual machine, than for a look-up.
func (l load) drive(next func() known, more func() bool) (requests int) {
	sockets, exchanges := make([]unix.PollFd, connections), make([]exchange, connections)
	var open int
	ask := func(i int) {
		if !more() {
			sockets[i].Fd = -1
			open--
			return
		}
		x := &exchanges[i]
		for j := range x.asked {
			x.asked[j] = next()
		}
		x.reply = x.reply[:0]
		must(unix.Write(int(sockets[i].Fd), l.appendRequest(x.reply, x.asked)))
	}
	for i := range sockets {
		fd := dial(l.socket)
		defer unix.Close(fd)
		sockets[i] = unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
		exchanges[i] = exchange{asked: make([]known, max(l.batch, 1)), reply: make([]byte, 0, 64<<10)}
		open++
		ask(i)
	}
	for open > 0 {
		if _, err := unix.Poll(sockets, 0); err != nil {
			continue // a signal of the runtime's
		}
		for i := range sockets {
			if x := &exchanges[i]; sockets[i].Revents != 0 {
				n := must(unix.Read(int(sockets[i].Fd), x.reply[len(x.reply):cap(x.reply)]))
				x.reply = x.reply[:len(x.reply)+n]
				if body, whole := bodyOf(x.reply); whole || n == 0 {
					requests++
					checkHits(body, x.asked)
					ask(i)
				}
			}
		}
	}
	return requests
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
	b = append(b, " HTTP/1.1\r\nHost: seekd\r\nContent-Type: application/json\r\n"...)
	b = strconv.AppendInt(append(b, "Content-Length: "...), int64(size), 10)
	b = append(append(b, "\r\n\r\n"...), before...)
	for _, k := range asked {
		b = append(append(b, k.body...), ',')
	}
	return append(b[:len(b)-1], after...)
}

// bodyOf returns the body of a reply, and whether all of it has come.
func bodyOf(reply []byte) (body []byte, whole bool) {
	head, body, _ := bytes.Cut(reply, []byte("\r\n\r\n"))
	_, length, _ := bytes.Cut(head, []byte("Content-Length: "))
	length, _, _ = bytes.Cut(length, []byte("\r"))
	size, _ := strconv.Atoi(string(length))
	return body, len(body) >= size
}

// checkHits checks that body has a hit for each search, with its own results.
func checkHits(body []byte, asked []known) {
	for _, k := range asked {
		head, rest, _ := bytes.Cut(body, []byte(`"results":`))
		if !bytes.Contains(head, []byte(`"status":"hit"`)) || len(rest) < k.size || crc32.ChecksumIEEE(rest[:k.size]) != k.sum {
			check(fmt.Errorf("the reply to %s is %.300q", k.body, body))
		}
		body = rest[k.size:]
	}
}
