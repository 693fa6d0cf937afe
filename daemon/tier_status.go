package daemon

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"seekd/daemon/config"
	"seekd/socket"
)

// commonToTeam reports whether the engine is one server to all daemons that name it alike.
func (t *target) commonToTeam() bool {
	return !t.Descriptor.Local && (t.CacheID != "" || !onThisMachine(t.URL))
}

// sharesAnswers reports whether the engine's answers may go to the tier.
func (t *target) sharesAnswers() bool {
	return t.commonToTeam() && t.stored() && t.Descriptor.MayShare
}

// onThisMachine reports whether a URL names another server on each machine.
func onThisMachine(engineURL string) bool {
	u, err := url.Parse(engineURL)
	if err != nil {
		return true
	}
	host := strings.TrimSuffix(u.Hostname(), ".")
	ip, _ := netip.ParseAddr(host)
	return config.IsLoopback(host) || ip.IsUnspecified() || strings.HasSuffix(host, ".localhost") ||
		host == "host.docker.internal" || host == "host.containers.internal"
}

// tierStatus asks the tier, if there is one, whether it works now. The notes are
// what keeps it from being of use.
func (d *Daemon) tierStatus(v *view) (_ *socket.TierStatus, notes []string) {
	l := d.link.Load()
	if l == nil {
		return nil, nil
	}
	status := &socket.TierStatus{URL: v.settings.Value("valkey.url").Shown(), Hits: l.hits.Load(), Engines: []string{}}
	if _, status.Available = ask(l, new(l.settings.Timeout), newProbe()); !status.Available {
		status.Reason = v.settings.Secrets.Scrub(cmp.Or(l.trouble(), errConnecting).Error())
		notes = append(notes, "searches go on without the shared tier, which is tried again every few seconds: "+status.Reason)
	}
	for _, e := range v.settings.Engines {
		switch id, t := e.Descriptor.ID, v.targets[e.Descriptor.ID]; {
		case t.engine == nil:
		case t.sharesAnswers():
			status.Engines = append(status.Engines, id)
		case t.stored() && e.Descriptor.MayShare:
			notes = append(notes, id+" is not shared, since "+t.config.ShownURL()+" is another server on each machine; "+
				"if they give the same results, give them one name with seekd config set "+id+".cache_id NAME")
		}
	}
	return status, notes
}
