package daemon

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"seekd/cache"
	"seekd/search"
	"seekd/socket"
)

const (
	maxSessionLength   = 256
	maxIgnoredWarnings = 10
	anyAge             = time.Duration(math.MaxInt64)
)

// A request is a search that has been checked, with the defaults filled in.
type request struct {
	query      search.Query
	engine     string
	mode       socket.CacheMode
	maxAge     time.Duration
	allowStale bool
	similar    bool
	warnings   []string

	target *target
	key    cache.Key
	ttl    time.Duration
}

// readJSON returns the call's body. Searches are not decoded by encoding/json,
// which cannot tell of unknown fields without being several times slower.
func (c *Call) readJSON() (gjson.Result, error) {
	body, err := c.readBody()
	if err != nil {
		return gjson.Result{}, err
	}
	if !json.Valid(body) {
		return gjson.Result{}, search.Errorf(search.InvalidRequest, "the body is not valid JSON: %v", json.Unmarshal(body, new(any)))
	}
	return gjson.ParseBytes(body), nil
}

// parse fills req from one search's JSON, as the call's settings and rights have it.
func (req *request) parse(c *Call, body gjson.Result) (err error) {
	s := c.view.settings
	*req = request{
		query: search.Query{Limit: s.Limit, Lang: s.Lang, TBS: s.TBS}, engine: s.DefaultEngine,
		maxAge: anyAge, allowStale: s.AllowStale, similar: s.Similar && c.Caller.Circle == Owner, ttl: s.Cache.TTL,
	}
	if c.Caller.Circle == Owner {
		req.warnings = slices.Clip(c.view.warnings)
	}
	if err := eachField(body, req.set); err != nil {
		return err
	}
	if req.query, err = req.query.Normalize(); err != nil {
		return err
	}
	if req.target, err = c.view.targetFor(req.engine, req.query); err != nil {
		return err
	}
	return req.admit(c.Caller)
}

// eachField passes the fields of a search that are set to visit, until it fails.
func eachField(body gjson.Result, visit func(name string, value gjson.Result) error) (err error) {
	if !body.IsObject() {
		return search.Errorf(search.InvalidRequest, `a search must be a JSON object, such as {"query": "go bbolt"}`)
	}
	body.ForEach(func(name, value gjson.Result) bool {
		if unset := value.Type == gjson.Null || value.Raw == `""`; !unset {
			err = visit(name.Str, value)
		}
		return err == nil
	})
	return err
}

// admit checks the caller's rights, and gives req its key.
func (req *request) admit(caller Caller) error {
	engine := req.target.Descriptor
	req.key = cache.Key{
		Engine: engine.ID, Namespace: req.target.namespace,
		Query: req.query.KeyText(), Lang: req.query.Lang, TBS: req.query.TBS, Limit: req.query.Limit,
	}
	switch {
	case engine.Local:
		return caller.must(Owner, "search local files")
	case !engine.MayShare && caller.Circle == Remote && req.mode != socket.Only:
		req.mode = socket.Bypass // there is no telling one such caller from another
	case !engine.MayShare:
		req.key.Owner = caller.UID
	}
	if req.similar || req.mode == socket.Only {
		return caller.must(Owner, `search the history (with "similar" or "cache": "only")`)
	}
	return nil
}

func (req *request) set(name string, value gjson.Result) error {
	switch name {
	case "query":
		return setText(&req.query.Text, name, value)
	case "lang":
		return setText(&req.query.Lang, name, value)
	case "tbs":
		return setText(&req.query.TBS, name, value)
	case "engine":
		return setText(&req.engine, name, value)
	case "allowStale":
		return setBool(&req.allowStale, name, value)
	case "similar":
		return setBool(&req.similar, name, value)
	case "limit":
		if value.Type == gjson.Number {
			req.query.Limit = int(min(max(value.Num, 1), search.MaxLimit))
		}
	case "session":
		if len(value.Str) > maxSessionLength {
			return search.Errorf(search.InvalidRequest, "session is over the limit of %d bytes", maxSessionLength)
		}
		return setText(&req.query.Session, name, value)
	case "cache":
		if req.mode = socket.CacheMode(value.Str); req.mode != socket.Refresh && req.mode != socket.Only && req.mode != socket.Bypass {
			return mustBe(name, "refresh, only or bypass", value)
		}
	case "maxAge":
		if value.Type != gjson.Number || value.Num < 0 {
			return mustBe(name, "a number of seconds, 0 or more", value)
		}
		if value.Num < anyAge.Seconds() {
			req.maxAge = time.Duration(value.Num * float64(time.Second))
		}
	default:
		return req.unknown(name, value)
	}
	return nil
}

// unknown refuses a field that would change fastCRW's results, since the key
// does not have it, and warns of any other.
func (req *request) unknown(name string, value gjson.Result) error {
	if slices.Contains(strings.Fields(fieldsThatChangeResults), strings.ToLower(strings.ReplaceAll(name, "_", ""))) {
		if off := value.Type == gjson.False || value.IsArray() && !value.Get("0").Exists(); off {
			return nil
		}
		return search.Errorf(search.InvalidRequest,
			"the field %s is not supported: it would change the results, and seekd caches by query, lang, tbs and limit alone", name)
	}
	if len(req.warnings) < maxIgnoredWarnings {
		req.warnings = append(req.warnings, fmt.Sprintf("the unknown field %s was ignored", search.Quote(name)))
	}
	return nil
}

const fieldsThatChangeResults = `sources categories scrapeoptions answer summarizeresults answertopn
	maxcharspersource llmapikey llmprovider llmmodel baseurl summaryprompt answerprompt answertemperature
	queryexpandvariants queryexpand multiround snippetfirst answerlistformat maxcontentchars`

func setText[T ~string](field *T, name string, value gjson.Result) error {
	if value.Type != gjson.String {
		return mustBe(name, "a string", value)
	}
	*field = T(value.Str)
	return nil
}

func setBool(field *bool, name string, value gjson.Result) error {
	if !value.IsBool() {
		return mustBe(name, "true or false", value)
	}
	*field = value.Bool()
	return nil
}

func mustBe(name, want string, value gjson.Result) error {
	return search.Errorf(search.InvalidRequest, "%s must be %s, not %s", name, want, search.Truncate(value.Raw, 100))
}
