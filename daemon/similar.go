package daemon

import (
	"seekd/cache"
	"seekd/socket"
)

// reworded returns a fresh entry for a rewording of req's query, if req allows one.
func (d *Daemon) reworded(req *request) (cache.Entry, bool) {
	if !req.similar || req.mode == socket.Refresh || req.mode == socket.Bypass || !req.target.stored() {
		return cache.Entry{}, false
	}
	return d.cache.Similar(req.key, req.fresh)
}
