package daemon

import (
	"net/http"

	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

// A Route is one thing that the daemon serves.
type Route struct {
	Method, Path string
	// OpenTo is the widest circle that may call it. Left out, it is [Owner].
	OpenTo Circle
	// Serve replies, or returns the error to reply with.
	Serve func(*Call) error
}

const searchPath, batchPath = "/v1/search", "/v1/search/batch"

func (d *Daemon) ownRoutes() []Route {
	return []Route{
		{Method: http.MethodPost, Path: searchPath, OpenTo: Remote, Serve: d.serveSearch},
		{Method: http.MethodPost, Path: batchPath, OpenTo: Remote, Serve: d.serveBatch},
		{Method: http.MethodPost, Path: "/v1/recall", Serve: d.serveRecall},
		{Method: http.MethodGet, Path: "/health", OpenTo: Remote, Serve: d.serveHealth},
		{Method: http.MethodGet, Path: "/v1/status", OpenTo: Member, Serve: d.serveStatus},
		{Method: http.MethodPost, Path: "/v1/stop", Serve: d.serveStop},
		{Method: http.MethodPost, Path: "/v1/cache/list", Serve: d.serveList},
		{Method: http.MethodPost, Path: "/v1/cache/remove", Serve: d.serveRemove},
		{Method: http.MethodPost, Path: "/v1/cache/clear", Serve: d.serveClear},
		{Method: http.MethodPost, Path: "/v1/cache/compact", Serve: d.serveCompact},
		{Method: http.MethodPost, Path: "/v1/cache/export", Serve: d.serveExport},
		{Method: http.MethodPost, Path: "/v1/cache/import", Serve: d.serveImport},
		{Method: http.MethodGet, Path: "/v1/stats", Serve: d.serveStats},
		{Method: http.MethodGet, Path: "/metrics", Serve: d.serveMetrics},
	}
}

func byPath(routes []Route) map[string][]Route {
	m := map[string][]Route{}
	for _, route := range routes {
		m[route.Path] = append(m[route.Path], route)
	}
	return m
}

func (d *Daemon) serveHTTP(w http.ResponseWriter, r *http.Request) {
	d.serve(newCall(w, r, clientOf(r.Context())))
}

func (d *Daemon) serve(c *Call) {
	d.begun.Add(1)
	defer d.ended.Add(1)
	defer c.release()
	if err := d.dispatch(c); err != nil {
		c.fail(err)
	}
}

func (d *Daemon) dispatch(c *Call) error {
	route, err := d.route(c.Request)
	if err != nil {
		return err
	}
	if c.Caller.Circle > route.OpenTo {
		return c.Caller.must(route.OpenTo, "call "+route.Path)
	}
	if c.view, err = d.view(config.CallerEnv{Variables: c.Request.Header.Get(socket.VariablesHeader), Values: c.Request.Header.Get(socket.ValuesHeader), Owner: c.Caller.Circle == Owner}); err != nil {
		return err
	}
	if route.OpenTo == Owner && route.Path != "/v1/stop" {
		if err := d.ownerCalls.take(); err != nil {
			return err
		}
		defer d.ownerCalls.release()
	}
	return route.Serve(c)
}

func (d *Daemon) route(r *http.Request) (Route, error) {
	routes := d.routes[r.URL.Path]
	for _, route := range routes {
		if route.Method == r.Method || route.Method == http.MethodGet && r.Method == http.MethodHead {
			return route, nil
		}
	}
	if len(routes) > 0 {
		return Route{}, search.Errorf(search.NotFound, "%s takes %s, not %s", r.URL.Path, routes[0].Method, r.Method)
	}
	return Route{}, search.Errorf(search.NotFound, "there is no route %s; searches go to POST /v1/search", search.Quote(r.URL.Path))
}
