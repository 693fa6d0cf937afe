package config

import (
	"errors"
	"net/url"
)

// remoteCaller returns the settings of a client that uses the daemon at
// remote.url. That daemon reads none of its files, so their defaults are sent too.
func (sn *Snapshot) remoteCaller() (Caller, error) {
	s, err := sn.resolve(nil, nil)
	switch token := s.Value("remote.token"); {
	case err != nil:
		return Caller{}, err
	case token.text == "":
		return Caller{}, errors.New("remote.url needs that daemon's token; set SEEKD_REMOTE_TOKEN, or run seekd auth set remote")
	case s.Remote.Token == "":
		return Caller{}, withheldError(token.Setting)
	}
	header := url.Values{}
	for _, v := range s.Values {
		if v.Setting.scope == perRequest && v.Origin != Default {
			header.Set(v.Setting.Variable(), v.text)
		}
	}
	s.Remote.Roots, err = s.Network.Roots()
	return Caller{Socket: s.Socket, Remote: &s.Remote, Variables: header.Encode(), Personal: true}, err
}
