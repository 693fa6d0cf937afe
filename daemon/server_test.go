package daemon

import (
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"seekd/socket"
)

func (c wire) wantClosed() {
	c.t.Helper()
	if _, err := c.in.ReadByte(); !errors.Is(err, io.EOF) {
		c.t.Errorf("the connection was not closed: %v", err)
	}
}

func TestStoppingFinishesAReplyAndClosesTheRest(t *testing.T) {
	w := newWorld(t)
	batch, others := w.largeHits(), []wire{w.dial(w.client.Path)}
	for range 10 {
		others = append(others, w.keptOpen())
	}
	c := w.keptOpen()
	c.send(batch)
	if _, err := c.in.Peek(1); err != nil {
		t.Fatal(err)
	}
	w.daemon.stop(errAsked)
	for _, other := range others {
		other.wantClosed()
	}
	select {
	case <-w.served:
		t.Error("the daemon left during a reply")
	default:
	}
	if n := strings.Count(c.receive(), `"status":"hit"`); n != socket.MaxBatchSize {
		t.Errorf("%d hits", n)
	}
	c.wantClosed()
}

func TestStoppingCountsOnlyHitsThatWereSent(t *testing.T) {
	w := newWorld(t)
	w.want("miss", hit)
	var received atomic.Int64
	var asking sync.WaitGroup
	for range 16 {
		c := w.keptOpen()
		asking.Go(func() {
			for {
				_, _ = io.WriteString(c, post("/v1/search", hit)) // if it fails, so does the read
				if _, err := c.in.ReadString('{'); err != nil {
					return
				}
				if _, err := c.in.ReadString('\n'); err == nil {
					received.Add(1)
				}
			}
		})
	}
	w.await("some hits", func() bool { return received.Load() > 200 })
	w.start()
	asking.Wait()
	if counted := w.daemon.ledger.total().Engines["fastcrw"].counts().Hits; counted != received.Load() {
		t.Errorf("%d hits were counted, and %d received", counted, received.Load())
	}
}

func TestWhomAStoppingServerWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLobby(3)
		_, silentEnd := visit(t, l)
		stalled, stalledEnd := visit(t, l)
		served, servedEnd := visit(t, l)
		stalled.attend()
		stalled.await()
		served.attend()
		time.Sleep(2 * stopTimeout)
		late := holdsUp()
		time.Sleep(stopTimeout - time.Nanosecond)
		if left := l.dropIf(late); left != 2 || !isHungUp(silentEnd) {
			t.Errorf("at first, %d are left", left)
		}
		time.Sleep(time.Nanosecond)
		if l.dropIf(late); !isHungUp(stalledEnd) || isHungUp(servedEnd) {
			t.Error("in the end, the wrong client is left")
		}
	})
}

func TestClientThatClosesItsSideIsToldWhy(t *testing.T) {
	w := newWorld(t)
	w.hold()
	for _, raw := range []string{post("/v1/search", miss), post("/v1/search/batch", `{"requests":[`+miss+`]}`)} {
		c := w.dial(w.client.Path)
		c.send(raw)
		_ = c.Conn.(*net.UnixConn).CloseWrite()
		if got := c.receive(); !strings.Contains(got, `"invalid_request"`) || !strings.Contains(got, "keep it open") {
			t.Error(got)
		}
	}
}
