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
		withheld := (setting.Secret || setting.Key == setting.Engine+".cache_id") && !sn.fitsURL(v, own)
		if withheld {
			_, _ = setting.bind(s, "") // which is always a valid value
		}
		if setting.setsUp {
			e, _ := s.Engine(setting.Engine)
			e.SetUp = e.SetUp || v.Origin != Default && v.Origin != Inherited
			e.KeyWithheld = e.KeyWithheld || withheld
		}
		mine, isOwn := own[setting]
		switch {
		case withheld && setting.Key == "valkey.password":
			s.Notes = append(s.Notes, withheldError(setting).Error())
		case isOwn && setting.guard != nil && mine.loosens(sn.choose(setting, nil)):
			s.Notes = append(s.Notes, mine.Where+" cannot loosen a rule or lower a bound; for that, run "+setting.Command())
		case !isOwn && (v.Origin == Inherited || sn.source.SelfStarted && v.Origin == Environment && setting.scope == fixed):
			s.Notes = append(s.Notes, "your searches go by "+v.Where+
				" of the command that started this daemon; seekd stop ends that, and seekd config set saves a setting for good")
		}
		s.Secrets = append(s.Secrets, slices.Concat(mine.secrets(), sn.env[setting].secrets(), sn.files[setting].secrets())...)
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
