package daemon

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"seekd/search"
	"seekd/socket"
)

// visit admits a new client to l, and returns it with its own end of the connection.
func visit(t *testing.T, l *lobby) (*client, net.Conn) {
	near, far := net.Pipe()
	return clientOf(l.admit(t.Context(), near)), far
}

func isHungUp(conn net.Conn) bool {
	synctest.Wait()
	_ = conn.SetReadDeadline(time.Now())
	_, err := conn.Read(make([]byte, 1))
	return errors.Is(err, io.EOF)
}

func TestNewClientTakesThePlaceOfTheLongestStalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, began := newLobby(3), time.Now()
		busy, busyEnd := visit(t, l)
		busy.attend()
		_, olderEnd := visit(t, l)
		time.Sleep(time.Millisecond)
		_, newerEnd := visit(t, l)
		visit(t, l)
		if waited := time.Since(began); waited < patience || isHungUp(busyEnd) || !isHungUp(olderEnd) || isHungUp(newerEnd) {
			t.Errorf("after %v, the wrong clients are left", waited)
		}
	})
}

func TestClientsHaveOnlySoLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLobby(3)
		stalled, stalledEnd := visit(t, l)
		resting, restingEnd := visit(t, l)
		served, servedEnd := visit(t, l)
		time.Sleep(time.Second)
		stalled.await()
		resting.attend()
		resting.rest()
		served.attend()
		began := time.Now()
		for _, step := range []struct {
			after            time.Duration
			stalled, resting bool
		}{{stallTimeout - 1, false, false}, {stallTimeout, true, false}, {restTimeout - 1, true, false}, {restTimeout, true, true}} {
			time.Sleep(step.after - time.Since(began))
			if isHungUp(stalledEnd) != step.stalled || isHungUp(restingEnd) != step.resting || isHungUp(servedEnd) {
				t.Errorf("after %v, the wrong clients are left", step.after)
			}
		}
	})
}

func TestStalledClientsGiveUpTheirMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLobby(3)
		_, idleEnd := visit(t, l)
		hog, hogEnd := visit(t, l)
		c, _ := visit(t, l)
		c.attend()
		if err := errors.Join(hog.hold(maxHeld), c.hold(smallMessage)); err != nil {
			t.Fatal(err)
		}
		if err := c.hold(smallMessage + 1); err == nil || wireError(err).Code != search.Overloaded || isHungUp(hogEnd) {
			t.Errorf("before the other has had its time: %v", err)
		}
		time.Sleep(2 * patience)
		if err := c.hold(maxHeld); err != nil || !isHungUp(hogEnd) || isHungUp(idleEnd) {
			t.Errorf("afterwards: %v", err)
		}
		if err := errors.Join(hog.hold(0), c.hold(0)); err != nil || l.held != 0 {
			t.Errorf("%d bytes are held at the end: %v", l.held, err)
		}
	})
}

func TestBodyOfUnknownLength(t *testing.T) {
	w := newWorld(t)
	const query = `{"query": "q"}`
	for size, want := range map[int]int{
		len(query): http.StatusOK, smallMessage: http.StatusOK, smallMessage + 1: http.StatusOK,
		socket.MaxBodySize: http.StatusOK, socket.MaxBodySize + 1: http.StatusRequestEntityTooLarge,
	} {
		body := io.MultiReader(strings.NewReader(strings.Repeat(" ", size-len(query)) + query)) // hides its length
		resp, err := w.http.Post("http://seekd/v1/search", "application/json", body)
		if err != nil {
			t.Fatal(err)
		}
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("%d bytes: %s", size, resp.Status)
		}
	}
}
