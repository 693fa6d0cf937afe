package daemon

import (
	"time"

	"github.com/tidwall/gjson"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

func (d *Daemon) serveRecall(c *Call) error {
	q, warnings, err := c.readRecall()
	if err != nil {
		return err
	}
	rows, err := d.cache.Recall(q)
	if err != nil {
		return search.Errorf(search.Internal, "nothing can be recalled: %v", err)
	}
	reply := socket.RecallReply{Success: true, Warnings: warnings}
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

// readRecall reads a [socket.RecallRequest], whose query and limit follow the
// rules of a search.
func (c *Call) readRecall() (q cache.RecallQuery, warnings []string, err error) {
	body, err := c.readJSON()
	if err != nil {
		return q, nil, err
	}
	req := request{query: search.Query{Limit: c.view.settings.Limit}}
	err = eachField(body, func(name string, value gjson.Result) error {
		switch name {
		case "query", "limit", "session":
			return req.set(name, value)
		case "onePerSearch":
			return setBool(&q.OnePerSearch, name, value)
		default:
			return req.unknown(name, value)
		}
	})
	if err == nil {
		req.query, err = req.query.Normalize()
	}
	q.Text, q.Limit, q.Owner = req.query.Text, req.query.Limit, c.Caller.UID
	return q, req.warnings, err
}
