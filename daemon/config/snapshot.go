package config

import (
	"cmp"
	"slices"
)

// A Snapshot is the settings as they were at one reading of the files.
type Snapshot struct {
	// Settings are those of a caller that has no variables of its own.
	*Settings
	Paths Paths

	source     *Source
	env, files layer
	notes      []string // for every caller
}

// resolve returns the settings of a caller whose variables are own, apart from
// those in unmet, which the daemon knows only by digest.
func (sn *Snapshot) resolve(own layer, unmet []Value) (*Settings, error) {
	s := sn.source.blank()
	s.unmet, s.Notes = unmet, slices.Clone(sn.notes)
	for _, setting := range sn.source.table {
		v := sn.choose(setting, own)
		var err error
		if v.canonical, err = setting.bind(s, v.text); err != nil {
			return nil, v.refused(err)
		}
		s.Values = append(s.Values, v)
		mine, isOwn := own[setting]
		switch {
		case setting.setsUp && v.Origin != Default && v.Origin != Inherited:
			e, _ := s.Engine(setting.Engine)
			e.SetUp = true
		case isOwn && setting.guard != nil && mine.loosens(sn.choose(setting, nil)):
			s.Notes = append(s.Notes, mine.Where+" cannot loosen a rule or lower a bound; for that, run "+setting.Command())
		case !isOwn && (v.Origin == Inherited || sn.source.SelfStarted && v.Origin == Environment && setting.scope == fixed):
			s.Notes = append(s.Notes, "your searches go by "+v.Where+
				" of the command that started this daemon; seekd stop ends that, and seekd config set saves a setting for good")
		}
		s.Secrets = append(s.Secrets, slices.Concat(mine.secrets(), sn.env[setting].secrets(), sn.files[setting].secrets())...)
	}
	for _, e := range s.Engines {
		if e.Key != "" && !sn.fitsURL(s, own, e, ".key") {
			e.Key, e.KeyWithheld = "", true
		}
		if e.CacheID != "" && !sn.fitsURL(s, own, e, ".cache_id") {
			e.CacheID = ""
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
	v := sn.source.valueIn(sn.files, setting)
	switch env, inEnv := sn.env[setting]; {
	case !inEnv:
	case !sn.source.SelfStarted || setting.scope == perProcess || setting.scope == fixed:
		v = env
	case setting.scope == rule || v.Origin == Default && setting.scope != perRequest && !sn.hasAnotherKey(own, setting):
		env.Origin = Inherited
		v = v.overriddenBy(env)
	}
	if mine, ok := own[setting]; ok {
		v = v.overriddenBy(mine)
	}
	return v
}

// overriddenBy returns what a client's variable makes of v. It can tighten a rule,
// and raises a bound only through [Source.remember].
func (v Value) overriddenBy(variable Value) Value {
	if v.Setting.scope == rule {
		variable.text = v.Setting.guard(v.text, variable.text)
	}
	if v.Setting.scope == bound || v.Setting.scope == rule && variable.text == v.text {
		return v
	}
	return variable
}

// hasAnotherKey reports whether setting is an engine's URL, and the caller has a
// key for that engine which the daemon's starter did not.
func (sn *Snapshot) hasAnotherKey(own layer, setting *Setting) bool {
	key, ok := own[sn.source.sibling(setting, "key")]
	return ok && setting.Key == setting.Engine+".url" && key.canonical != sn.env[key.Setting].canonical
}

// fitsURL reports whether e's key or cache_id was given for e's URL. A saved key
// may also go to the engine's default.
func (sn *Snapshot) fitsURL(s *Settings, own layer, e *Engine, name string) bool {
	url, v := s.Value(e.Descriptor.ID+".url"), s.Value(e.Descriptor.ID+name)
	given := cmp.Or(sn.files[url.Setting].canonical, e.Descriptor.URL)
	switch _, isOwn := own[v.Setting]; {
	case isOwn:
		return true
	case v.Origin == SecretsFile && v.Setting.Secret:
		return e.URL == e.Descriptor.URL || sn.files.savedTogether(v, url)
	case v.Origin == Inherited || !sn.source.SelfStarted:
		given = cmp.Or(sn.env[url.Setting].canonical, given)
	}
	return e.URL == given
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
