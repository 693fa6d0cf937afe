package source

import (
	"context"

	"seekd/daemon/policy"
	"seekd/search"
)

// Budgeted counts each call on disk before it is sent, and refuses one past the
// user's limit. A call that never connected is not counted.
func Budgeted[R, A any](budgets *policy.Budgets, next Source[R, A]) Source[R, A] {
	return Func[R, A](func(ctx context.Context, call *Call[R]) (answer A, err error) {
		giveBack, err := budgets.Take(call.Server.ID, call.Server.Budget)
		if err != nil {
			return answer, err
		}
		answer, err = next.Fetch(ctx, call)
		if err != nil && search.Classify(err, search.Internal).NotSent {
			giveBack()
		}
		return answer, err
	})
}
