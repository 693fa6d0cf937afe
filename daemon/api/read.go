package api

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"seekd/daemon/lookup"
	"seekd/socket"
)

func (h *Handler) serveRead(c *Call) error {
	body, err := c.readJSON()
	if err != nil {
		return err
	}
	r := lookup.NewRead(c.Caller)
	if err := eachField(body, func(name string, value gjson.Result) error { return setReadField(r, name, value) }); err != nil {
		return err
	}
	reply, err := h.Pages.Read(c.Request.Context(), r)
	if err != nil {
		return err
	}
	return c.replyWithPage(reply, len(reply.Data.Markdown))
}

func setReadField(r *lookup.Read, name string, value gjson.Result) error {
	switch name {
	case "url":
		return setText(&r.URL, name, value)
	case "question":
		return setText(&r.Part.Question, name, value)
	case "section":
		return setText(&r.Part.Section, name, value)
	case "offset":
		return setCount(&r.Part.Offset, name, value)
	case "maxTokens":
		return setCount(&r.Part.MaxTokens, name, value)
	case "session":
		return setSession(new(string), value) // no site is told it
	}
	return setOption(&r.Options, name, value)
}

// replyWithPage answers with v, which holds a text of the given size. Many callers
// may want one large page at once, so each waits for room before it is encoded.
func (c *Call) replyWithPage(v any, size int) error {
	if room := min(int64(size), maxHeld); size > smallReply {
		ctx, cancel := context.WithTimeout(c.Request.Context(), StallTimeout)
		defer cancel()
		if c.handler.pages.Acquire(ctx, room) != nil {
			return errNoRoom
		}
		defer c.handler.pages.Release(room)
	}
	c.send(http.StatusOK, socket.AppendJSON(c.out, v))
	return nil
}
