package config

import (
	"cmp"
	"slices"
)

// A Snapshot is the settings as they were at one reading of the files.
type Snapshot struct {
	// Settings are those of a caller that has no variables of its own.
	*Settings
	// Notes are things amiss that do not stop searches.
	Notes []string

	source     *Source
	env, files layer
}

// resolve returns the settings of a caller whose variables are own, apart from
// those in unmet, which the daemon knows only by digest.
func (sn *Snapshot) resolve(own layer, unmet []Value) (*Settings, error) {
	s := sn.source.blank()
	s.own, s.unmet, s.selfStarted = own, unmet, sn.source.SelfStarted
	for _, setting := range sn.source.table {
		v := sn.choose(setting, own)
		var err error
		if v.canonical, err = setting.bind(s, v.text); err != nil {
			return nil, v.refused(err)
		}
		s.Values = append(s.Values, v)
		if setting.setsUp && v.Origin != Default && v.Origin != Inherited {
			e, _ := s.Engine(setting.Engine)
			e.SetUp = true
		}
		for _, l := range []layer{sn.env, sn.files} {
			if known, ok := l[setting]; ok {
				s.Secrets = append(s.Secrets, known.secrets()...)
			}
		}
	}
	for _, e := range s.Engines {
		if e.Key != "" && !sn.keyFits(s, e) {
			e.Key, e.KeyWithheld = "", true
		}
	}
	if sn.source.checkSavedWithURL("valkey.password", sn.env, sn.files) != nil {
		s.Valkey.Password = ""
	}
	s.DefaultEngine = cmp.Or(s.DefaultEngine, sn.defaultEngine(s))
	var err error
	s.client, err = s.Network.client()
	return s, err
}

// choose returns the value of one setting for a caller whose variables are own.
func (sn *Snapshot) choose(setting *Setting, own layer) Value {
	if v, ok := own[setting]; ok {
		return v
	}
	env, inEnv := sn.env[setting]
	saved, inFiles := sn.files[setting]
	anothers := sn.source.SelfStarted && setting.scope != perProcess && setting.scope != fixed
	switch {
	case inEnv && !anothers:
		return env
	case inFiles:
		return saved
	case inEnv && setting.scope != perRequest:
		env.Origin = Inherited
		return env
	}
	return Value{Setting: setting, Origin: Default, text: setting.Default}
}

// keyFits reports whether e's key may go to e's URL: the engine's default, or
// the URL that the key was given with.
func (sn *Snapshot) keyFits(s *Settings, e *Engine) bool {
	url, key := s.Value(e.Descriptor.ID+".url"), s.Value(e.Descriptor.ID+".key")
	switch key.Origin {
	case SecretsFile:
		return e.URL == e.Descriptor.URL || sn.files.savedTogether(key, url)
	case Inherited:
		given, ok := sn.env[url.Setting]
		return !ok || e.URL == given.canonical
	}
	return true
}

// defaultEngine chooses when no setting does. A key that is only in an
// environment never redirects default searches.
func (sn *Snapshot) defaultEngine(s *Settings) string {
	first := s.Engines[0].Descriptor.ID
	if slices.ContainsFunc(slices.Concat(s.Values, s.unmet), func(v Value) bool {
		return (v.Setting.Key == first+".url" || v.Setting.Key == first+".key") && v.Origin != Default && v.Origin != Inherited
	}) {
		return first
	}
	for _, id := range []string{"tavily", "brave"} {
		if _, saved := sn.files[s.Value(id+".key").Setting]; saved {
			return id
		}
	}
	return first
}
