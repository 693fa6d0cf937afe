package api

import (
	"time"

	"github.com/tidwall/gjson"

	"seekd/cache"
	"seekd/daemon/lookup"
	"seekd/search"
	"seekd/socket"
)

// serveRecall reads a [socket.RecallRequest], whose query and limit follow the rules of a search.
func (h *Handler) serveRecall(c *Call) error {
	body, err := c.readJSON()
	if err != nil {
		return err
	}
	s := &lookup.Search{Query: search.Query{Limit: c.Caller.Settings.Limit}}
	var onePerSearch bool
	err = eachField(body, func(name string, value gjson.Result) error {
		switch {
		case name == "onePerSearch":
			return setBool(&onePerSearch, name, value)
		case name == "query", name == "limit", name == "session", name == "client", name == "project", name == "agent", changesResults(name):
			return setSearchField(s, name, value)
		}
		ignore(&s.Options, name)
		return nil
	})
	if err != nil {
		return err
	}
	q, err := s.Query.Normalize()
	if err != nil {
		return err
	}
	rows, err := h.Searches.Cache.Recall(cache.RecallQuery{Text: q.Text, Limit: q.Limit, Owner: c.Caller.UID, OnePerSearch: onePerSearch})
	if err != nil {
		return search.Errorf(search.Internal, "nothing can be recalled: %v", err)
	}
	reply := socket.RecallReply{Success: true, Warnings: s.Warnings}
	reply.Data.Results = make([]socket.Recalled, len(rows))
	for i, row := range rows {
		reply.Data.Results[i] = socket.Recalled{
			Result: row.Result, Description: row.Snippet, Position: i + 1,
			Query: search.Plain(row.Key.Query), Engine: row.Key.Engine, Limit: row.Key.Limit, Lang: row.Key.Lang, TBS: row.Key.TBS,
			FetchedAt: row.FetchedAt.UTC().Truncate(time.Second), AgeSeconds: int64(row.Age / time.Second),
		}
	}
	return c.Reply(reply)
}
