package main

import (
	"context"
	"encoding/json"
	"net/http"

	"golang.org/x/sync/semaphore"

	"seekd/daemon"
	"seekd/search"
	"seekd/search/anytxt"
	"seekd/socket"
)

// anytxtTurns is how many requests AnyTXT works on at once. It stalls under more.
const anytxtTurns = 2

func anytxtRoutes() []daemon.Route {
	turns := semaphore.NewWeighted(anytxtTurns)
	return []daemon.Route{
		anytxtRoute(socket.AnyTXTSearchRoute, inTurn(turns, findFiles)),
		anytxtRoute(socket.AnyTXTFragmentsRoute, inTurn(turns, findFragments)),
		anytxtRoute(socket.AnyTXTOCRRoute, inTurn(turns, readImage)),
		anytxtRoute(socket.AnyTXTSyncRoute, serveSync), // it mostly waits, so it takes no turn
	}
}

// An anytxtHandler answers a call whose request has been read.
type anytxtHandler[Request any] func(*daemon.Call, *anytxt.Client, Request) error

func anytxtRoute[Request any](path string, serve anytxtHandler[Request]) daemon.Route {
	return daemon.Route{Method: http.MethodPost, Path: path, OpenTo: daemon.Owner, Serve: func(c *daemon.Call) error {
		config, err := c.Engine(anytxt.ID)
		if err != nil {
			return err
		}
		client, err := anytxt.NewClient(config)
		if err != nil {
			return err
		}
		var req Request
		if err := c.Decode(&req); err != nil {
			return err
		}
		return serve(c, client, req)
	}}
}

func inTurn[Request any](turns *semaphore.Weighted, answer func(context.Context, *anytxt.Client, Request) (any, error)) anytxtHandler[Request] {
	return func(c *daemon.Call, client *anytxt.Client, req Request) error {
		ctx := c.Request.Context()
		if err := turns.Acquire(ctx, 1); err != nil {
			return err
		}
		defer turns.Release(1)
		reply, err := answer(ctx, client, req)
		if err != nil {
			return err
		}
		return c.Reply(reply)
	}
}

func findFiles(ctx context.Context, client *anytxt.Client, req socket.FilesRequest) (any, error) {
	found, err := client.Find(ctx, anytxt.Query(req))
	if err != nil {
		return nil, err
	}
	files := make([]socket.File, len(found.Files))
	for i, file := range found.Files {
		files[i] = socket.File(file)
	}
	return socket.FilesReply{
		Success: true, Folder: found.Folder, Files: files, Dropped: found.Dropped, NextOffset: found.NextOffset,
		Summary: found.Summary(), Warnings: found.Warnings,
	}, nil
}

func findFragments(ctx context.Context, client *anytxt.Client, req socket.FragmentsRequest) (any, error) {
	fragments, warnings, err := client.Fragments(ctx, req.ID, req.Pattern, req.Exact)
	return socket.FragmentsReply{Success: true, Fragments: fragments, Warnings: warnings}, err
}

func readImage(ctx context.Context, client *anytxt.Client, req socket.OCRRequest) (any, error) {
	text, err := client.OCR(ctx, req.File, req.WorkDir)
	return socket.OCRReply{Success: true, Text: text}, err
}

// serveSync replies as any route does, unless it has had progress to report.
// From then on the status is sent, and a failure can only be the last line.
func serveSync(c *daemon.Call, client *anytxt.Client, req socket.SyncRequest) error {
	var lines *json.Encoder
	outcome, err := client.Sync(c.Request.Context(), req.Folder, req.WorkDir, req.TimeoutSeconds, func(p anytxt.Progress) {
		if !req.Progress {
			return
		}
		c.Writer.Header().Set("Content-Type", "application/x-ndjson")
		lines = json.NewEncoder(c.Writer)
		// These fail only if the caller has left, which ends the sync.
		_ = lines.Encode(syncReply(p))
		_ = http.NewResponseController(c.Writer).Flush()
	})
	switch {
	case lines == nil && err != nil:
		return err
	case lines == nil:
		return c.Reply(syncReply(outcome))
	case err != nil:
		failure := search.Classify(err, search.Internal)
		_ = lines.Encode(socket.Error{Code: failure.Kind, Message: failure.Message, UpstreamStatus: failure.Status})
	default:
		_ = lines.Encode(syncReply(outcome))
	}
	return nil
}

func syncReply(p anytxt.Progress) socket.SyncReply {
	return socket.SyncReply{
		Success: true, Folder: p.Folder, State: string(p.State), Summary: p.Summary,
		Documents: p.Documents, Sampled: p.Sampled, Confirmed: p.Confirmed, ElapsedSeconds: int(p.Elapsed.Seconds()),
	}
}
