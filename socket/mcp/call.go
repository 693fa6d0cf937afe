package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seekd/socket"
)

type callKey struct{}

// withCall stores the host's request in a tool's context.
func withCall(ctx context.Context, req *sdk.CallToolRequest) context.Context {
	return context.WithValue(ctx, callKey{}, req)
}

// currentCall returns the request that [withCall] stored.
func currentCall(ctx context.Context) *sdk.CallToolRequest {
	return ctx.Value(callKey{}).(*sdk.CallToolRequest)
}

// origin tells the daemon which host is calling, and that a model chose the arguments.
func (s *Server) origin(ctx context.Context) socket.Origin {
	origin := socket.Origin{Client: "mcp", Project: s.workDir, Agent: true}
	if host := currentCall(ctx).ClientInfo(); host != nil && host.Name != "" {
		origin.Client = host.Name
	}
	return origin
}

// reportProgress sends a progress notification if the host asked for them. step
// must grow from one report to the next.
func reportProgress(ctx context.Context, step int, message string) {
	req := currentCall(ctx)
	if token := req.Params.GetProgressToken(); token != nil {
		// This fails only if the host has disconnected, which also cancels the call.
		_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(step), Message: message,
		})
	}
}
