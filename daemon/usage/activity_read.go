package usage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"seekd/search"
	"seekd/socket"
)

// followerBacklog is how many lines a follower may fall behind.
const followerBacklog = 8192

// Read calls visit for each line that req chooses, oldest first, until visit fails.
// With req.Follow it goes on until ctx ends. caughtUp, which may be nil, is then
// called before each wait for a new line. A slow visit holds up nothing else.
func (l *ActivityLog) Read(ctx context.Context, req socket.ActivityRequest, visit func(socket.Activity) error, caughtUp func()) error {
	asked := l.now()
	offer := func(a socket.Activity) error {
		if !req.Matches(a, asked) {
			return ctx.Err()
		}
		return visit(a)
	}
	if !req.Follow {
		return l.readStored(nil, offer)
	}

	follower := make(chan socket.Activity, followerBacklog)
	defer l.unfollow(follower)
	err := l.readStored(follower, offer)
	for err == nil {
		if len(follower) == 0 && caughtUp != nil {
			caughtUp()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case a, open := <-follower:
			if !open {
				return errors.New("the reader fell too far behind the activity log")
			}
			err = offer(a)
		}
	}
	return err
}

// readStored merges the two sets of files by time. A follower that is not nil gets
// exactly the lines that come after those.
func (l *ActivityLog) readStored(follower chan socket.Activity, visit func(socket.Activity) error) (err error) {
	l.diskMu.Lock()
	l.write(l.takeUnwritten(follower))
	sent, local := openActivityReader(l.sent.paths()...), openActivityReader(l.local.paths()...)
	l.diskMu.Unlock()
	defer sent.close()
	defer local.close()

	nextSent, moreSent := sent.next()
	nextLocal, moreLocal := local.next()
	for err == nil && (moreSent || moreLocal) {
		if moreSent && (!moreLocal || !nextLocal.Time.Before(nextSent.Time)) {
			err = visit(nextSent)
			nextSent, moreSent = sent.next()
		} else {
			err = visit(nextLocal)
			nextLocal, moreLocal = local.next()
		}
	}
	return cmp.Or(err, sent.err, local.err)
}

// notifyFollowers drops a follower that is too far behind. The caller holds mu.
func (l *ActivityLog) notifyFollowers(a socket.Activity) {
	for follower := range l.followers {
		select {
		case follower <- a:
		default:
			delete(l.followers, follower)
			close(follower)
		}
	}
}

func (l *ActivityLog) unfollow(follower chan socket.Activity) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.followers, follower)
}

// Sums adds up the lines that req chooses, by the local calendar. Each line first passes through show.
func (l *ActivityLog) Sums(ctx context.Context, req socket.ActivityRequest, show func(socket.Activity) socket.Activity) (socket.ActivitySums, error) {
	clients, days := map[[2]string]socket.ClientUse{}, map[[2]string]socket.EngineDay{}
	zone := l.now().Location()
	err := l.Read(ctx, req, func(a socket.Activity) error {
		a = show(a)
		key := [2]string{a.Client, a.Project}
		use := clients[key]
		use.Client, use.Project, use.Cost = a.Client, a.Project, addCost(use.Cost, a.Cost)
		if a.Kind == socket.ReadActivity {
			use.Reads++
		} else {
			use.Searches++
		}
		if a.Sent {
			use.Calls++
		}
		clients[key] = use

		if a.Sent && a.Engine != "" {
			key := [2]string{a.Time.In(zone).Format(time.DateOnly), a.Engine}
			day := days[key]
			days[key] = socket.EngineDay{Date: key[0], Engine: a.Engine, Calls: day.Calls + 1, Cost: addCost(day.Cost, a.Cost)}
		}
		return nil
	}, nil)

	sums := socket.ActivitySums{
		Clients:    slices.AppendSeq([]socket.ClientUse{}, maps.Values(clients)),
		EngineDays: slices.AppendSeq([]socket.EngineDay{}, maps.Values(days)),
	}
	slices.SortFunc(sums.Clients, func(a, b socket.ClientUse) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Client, b.Client), cmp.Compare(a.Project, b.Project))
	})
	slices.SortFunc(sums.EngineDays, func(a, b socket.EngineDay) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Engine, b.Engine))
	})
	return sums, err
}

func addCost(a, b search.Cost) search.Cost {
	return search.Cost{Dollars: a.Dollars + b.Dollars, Credits: a.Credits + b.Credits}
}
