package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"seekd/socket"
)

// ownFiles stands in the header for a config.toml in the caller's usual place.
const ownFiles = "config.toml"

// A Caller is what a client needs of its settings.
type Caller struct {
	Socket    string // empty for the usual place
	Autostart bool
	// Remote, if set, is the daemon to use in place of one on this machine.
	Remote *socket.Remote
	// Variables is the value for [socket.VariablesHeader].
	Variables string
	// Environ is the flags and variables, for a daemon that runs in another folder.
	Environ []string
	// Personal says that the user has settings of their own, in files or variables.
	Personal bool
	// Notes name variables that have no effect because they are misspelt.
	Notes []string
}

// Caller reads a client's settings. A bad variable is an error. A bad file is
// not: a running daemon goes on with its last good settings.
func (s *Source) Caller() (Caller, error) {
	env, err := s.environment()
	if err != nil {
		return Caller{}, err
	}
	files, _, _ := s.files()
	c := Caller{Notes: s.misspeltVariables()}
	header := url.Values{}
	settings := s.blank()
	settings.Autostart = true
	for _, setting := range s.table {
		v, inEnv := env[setting]
		if saved, ok := files[setting]; ok && !inEnv {
			v = saved
		}
		if v.Setting != nil {
			_, _ = setting.bind(settings, v.text) // it has been checked
		}
		if !inEnv {
			continue
		}
		name := v.Where
		if v.Origin == Flag {
			name = setting.Variable()
		}
		c.Environ = append(c.Environ, name+"="+v.text)
		switch setting.scope {
		case perRequest, perCaller:
			header.Set(name, v.text)
		case agreed, fixed:
			header.Set(name, digest(v.canonical))
			c.Personal = c.Personal || setting.Key == s.engines[0].ID+".url" || setting.scope == fixed
		}
	}
	// Of the two ways to name a daemon, the one from the stronger place counts.
	if settings.Remote.URL != "" && s.flags["socket"] == "" && (s.environ[socket.PathVar] == "" || s.environ["SEEKD_REMOTE_URL"] != "") {
		return s.remoteCaller(settings, env, files)
	}
	if s.Paths.Named {
		c.Personal, c.Environ = true, append(c.Environ, PathVar+"="+s.Paths.Config)
		header.Set(PathVar, digest(s.Paths.Config))
	} else if s.Paths.Exist() {
		c.Personal = true
		header.Set(ownFiles, digest(s.Paths.Config))
	}
	c.Socket, c.Autostart, c.Variables = settings.Socket, settings.Autostart, header.Encode()
	return c, nil
}

func digest(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:16])
}

// For returns the settings of the caller that sent the given variables header.
// Variables that apply to one caller are applied. Of the others, those that the
// daemon has too are applied, and the rest are left for [Settings.Conflict].
func (sn *Snapshot) For(header string) (*Settings, error) {
	if header == "" {
		return sn.Settings, nil
	}
	sent, err := url.ParseQuery(header)
	if err != nil {
		return nil, fmt.Errorf("the variables header is not a URL query: %w", err)
	}
	own := layer{}
	var unmet []Value
	for _, setting := range sn.source.table {
		i := slices.IndexFunc(setting.Variables(), sent.Has)
		if i < 0 || setting.scope == perProcess {
			continue
		}
		v := Value{Setting: setting, Origin: Environment, Where: setting.Variables()[i]}
		if setting.scope == perRequest || setting.scope == perCaller {
			if err := sn.source.put(own, v, sent.Get(v.Where), ""); err != nil {
				return nil, err
			}
		} else if known, ok := sn.match(setting, sent.Get(v.Where)); ok {
			v.text = known.text
			own[setting] = v
		} else {
			unmet = append(unmet, v)
		}
	}
	for _, name := range []string{PathVar, ownFiles} {
		if sent.Has(name) && sent.Get(name) != digest(sn.source.Paths.Config) && (name == PathVar || sn.source.SelfStarted) {
			unmet = append(unmet, Value{Setting: &Setting{Key: ownFiles}, Where: name, text: sn.source.Paths.Config})
		}
	}
	return sn.resolve(own, unmet)
}

// match returns the value with the given digest, if the daemon has it.
func (sn *Snapshot) match(setting *Setting, sum string) (Value, bool) {
	inEffect := sn.Value(setting.Key)
	if digest(inEffect.canonical) == sum {
		return inEffect, true
	}
	inherited, ok := sn.env[setting]
	return inherited, ok && digest(inherited.canonical) == sum
}

// Conflict returns an error if the caller has a variable that bears on a search
// on e, and that the daemon cannot honour. The error names it and the fix.
func (s *Settings) Conflict(e *Engine) error {
	for _, v := range s.unmet {
		setting := v.Setting
		if setting.Engine != "" && setting.Engine != e.Descriptor.ID || setting.bears != nil && !setting.bears(s, e) {
			continue
		}
		if setting.Key == ownFiles {
			return fmt.Errorf("the running daemon reads its settings from %s, and your %s is another file; "+
				"run seekd stop and search again, or set SEEKD_SOCKET and SEEKD_CACHE_DIR for a daemon of your own", v.text, v.Where)
		}
		has := s.Value(setting.Key)
		actual := cmp.Or(has.Shown(), "none")
		if setting.Secret && has.text != "" {
			actual = "another"
		}
		fix := "save it for everyone with " + setting.Command()
		if s.selfStarted {
			fix += ", or run seekd stop and search again"
		} else if has.Origin == Environment || has.Origin == Flag {
			fix = "restart the daemon with it" // its own environment would outrank the file
		}
		return fmt.Errorf("%s is set here, but the running daemon, which others share, has %s for %s; unset %[1]s, or %[4]s",
			v.Where, actual, setting.Key, fix)
	}
	return nil
}

// Inheritance returns the variables of the daemon's starter that are in effect
// for a search on e, although this caller does not have them.
func (s *Settings) Inheritance(e *Engine) (names []string) {
	for _, v := range s.Values {
		if v.Origin == Inherited && (v.Setting.Engine == e.Descriptor.ID || v.Setting.bears != nil && v.Setting.bears(s, e)) {
			names = append(names, v.Where)
		}
	}
	return names
}

// Foreign returns all the variables of the daemon's starter that bear on the
// searches of a caller who does not have them.
func (sn *Snapshot) Foreign(s *Settings) (names []string) {
	for _, v := range s.Values {
		_, own := s.own[v.Setting]
		if v.Origin == Inherited || sn.source.SelfStarted && v.Origin == Environment && v.Setting.scope == fixed && !own {
			names = append(names, v.Where)
		}
	}
	return names
}

// Bequest returns the variables that a self-started daemon passes on to its
// successor, so that replacing it for one caller's sake costs the others nothing.
func (s *Source) Bequest() (environ []string) {
	env, _ := s.environment()
	for _, setting := range s.table {
		if v, ok := env[setting]; ok && v.Origin == Environment && setting.scope != perRequest {
			environ = append(environ, v.Where+"="+v.text)
		}
	}
	if s.Paths.Named {
		environ = append(environ, PathVar+"="+s.Paths.Config)
	}
	return environ
}

// Without returns environ without the variables of any setting.
func (s *Source) Without(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return s.byVariable[name] != nil || name == PathVar
	})
}

// Accept returns the part of a [Source.Bequest] that a daemon started from here
// should have. It leaves out what is set here, and everything about an engine
// that has any variable here: another's key must not go to our URL.
func (s *Source) Accept(bequest []string) []string {
	env, _ := s.environment()
	return slices.DeleteFunc(slices.Clone(bequest), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		theirs := s.byVariable[name]
		for ours := range env {
			if theirs == ours || theirs != nil && theirs.Engine != "" && theirs.Engine == ours.Engine {
				return true
			}
		}
		return theirs == nil
	})
}
