package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http/httptrace"
	"time"

	"seekd/daemon/pace"
	"seekd/search"
)

// Paced holds each call back until its server's limiter lets it through, and
// begins a hold-off when the server asks for one.
func Paced[R, A any](limiters *pace.Registry, next Source[R, A]) Source[R, A] {
	return Func[R, A](func(ctx context.Context, call *Call[R]) (answer A, err error) {
		limiter := limiters.Limiter(call.Server.Key)
		permit, err := admit(ctx, limiter, call)
		if err != nil {
			return answer, call.Server.refusal(err)
		}
		defer func() {
			if !call.Sent {
				permit.Abandon()
				return
			}
			if hold := holdOff(call.Feedback, err); hold.RetryAfter > 0 {
				limiter.Hold(hold)
			}
			permit.Done(call.Took, pace.Limits{Rate: call.Feedback.Rate})
		}()
		trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { permit.Sent() }}
		return next.Fetch(httptrace.WithClientTrace(ctx, trace), call)
	})
}

// admit waits for the call's turn, and commits its flight.
func admit[R any](ctx context.Context, limiter *pace.Limiter, call *Call[R]) (*pace.Permit, error) {
	permit, err := limiter.Wait(ctx, call.Server.Limits, call.Flight.Urgent())
	if err != nil {
		return nil, err
	}
	if call.BeforeSend != nil {
		err = call.BeforeSend(ctx)
	}
	if err == nil {
		err = call.Flight.Commit()
	}
	if err != nil {
		permit.Abandon()
	}
	return permit, err
}

// holdOff returns the pause that the outcome of a call asks for, if any.
func holdOff(feedback search.Answer, err error) pace.HoldOff {
	if !search.IsRateLimit(err) {
		return pace.HoldOff{RetryAfter: feedback.Pause}
	}
	refusal := search.Classify(err, search.Internal)
	return pace.HoldOff{Kind: string(refusal.Kind), RetryAfter: refusal.RetryAfter}
}

// refusal words and counts an error of the limiter's.
func (s *Server) refusal(err error) error {
	if hold, ok := errors.AsType[*pace.HoldOff](err); ok {
		s.Meter.HeldBack()
		return &search.Error{
			Kind: cmp.Or(search.Kind(hold.Kind), search.RateLimited), RetryAfter: hold.RetryAfter,
			Message: s.Name + " has asked for a pause, so this search was not sent; cached searches still work",
		}
	}
	if busy, ok := errors.AsType[*pace.BusyError](err); ok {
		s.Meter.HeldBack()
		return &search.Error{
			Kind: search.RateLimited, RetryAfter: max(busy.RetryAfter, time.Second),
			Message: fmt.Sprintf("this search would wait over 10 s for its turn at %s, so it was not sent; %s.rate and %[2]s.concurrency set the pace", s.Name, s.ID),
		}
	}
	if errors.Is(err, pace.ErrFull) {
		return search.Errorf(search.Overloaded, "%d searches are already waiting for %s; try again shortly", pace.MaxCalls, s.Name)
	}
	return err
}
