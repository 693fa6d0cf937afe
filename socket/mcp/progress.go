package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type callKey struct{}

// withCall lets the tool that is given ctx use [reportProgress].
func withCall(ctx context.Context, req *sdk.CallToolRequest) context.Context {
	return context.WithValue(ctx, callKey{}, req)
}

// reportProgress tells the host how a call is going, if it asked to know. step
// must grow from one report to the next.
func reportProgress(ctx context.Context, step int, message string) {
	req, ok := ctx.Value(callKey{}).(*sdk.CallToolRequest)
	if ok && req.Params.GetProgressToken() != nil {
		// If the host has left, the call is about to learn of it.
		_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: req.Params.GetProgressToken(), Progress: float64(step), Message: message,
		})
	}
}
