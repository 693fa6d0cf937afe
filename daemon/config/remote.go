package config

import (
	"errors"
	"fmt"
	"maps"
	"net/url"

	"seekd/search"
)

func remoteTable() []*Setting {
	return []*Setting{{
		Key: "remote.url", Help: "Another daemon's tcp.listen, as a URL, for commands to use in place of a local daemon.",
		bind: field(remoteURL, func(s *Settings) *string { return &s.Remote.URL }),
	}, {
		Key: "remote.token", Secret: true, Help: "That daemon's tcp.token.",
		bind: field(secret, func(s *Settings) *search.Secret { return &s.Remote.Token }),
	}}
}

func remoteURL(s string) (string, error) {
	canonical, err := engineURL(s)
	if u, _ := url.Parse(canonical); err != nil || u.User != nil {
		return "", errors.New("must be an http or https URL with no password or ? part, such as http://host.docker.internal:7335")
	}
	return canonical, nil
}

// remoteCaller returns the settings of a client that uses the daemon at
// remote.url. That daemon reads none of its files, so their defaults are sent too.
func (s *Source) remoteCaller(settings *Settings, env, files layer) (Caller, error) {
	remote := settings.Remote
	if remote.Token == "" {
		return Caller{}, errors.New("remote.url needs that daemon's token; set SEEKD_REMOTE_TOKEN, or run seekd auth set remote")
	}
	sn := &Snapshot{source: s, env: env, files: files}
	if token, _ := s.Lookup("remote.token"); !sn.fitsURL(sn.choose(token, nil), nil) {
		return Caller{}, withheldError(token)
	}
	var err error
	remote.Roots, err = settings.Network.Roots()
	values, header := maps.Clone(files), url.Values{}
	maps.Copy(values, env)
	for setting, v := range values {
		if setting.scope == perRequest {
			header.Set(setting.Variable(), v.text)
		}
	}
	return Caller{Socket: settings.Socket, Remote: &remote, Variables: header.Encode(), Personal: true}, err
}

// RequestDefaults returns the part of a variables header that says no
// more than a request could. It is all that a caller from elsewhere may set.
func (s *Source) RequestDefaults(header string) (string, error) {
	sent, err := url.ParseQuery(header)
	if err != nil {
		return "", fmt.Errorf("the variables header is not a URL query: %w", err)
	}
	maps.DeleteFunc(sent, func(name string, _ []string) bool {
		return s.byVariable[name] == nil || s.byVariable[name].scope != perRequest
	})
	return sent.Encode(), nil
}
