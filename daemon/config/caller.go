package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"

	"seekd/search"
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
	// Values are for [socket.ValuesHeader], and so for the user's own daemon alone.
	Values url.Values
	// Environ is the paths in flags and variables, made absolute for a daemon that runs in another folder.
	Environ []string
	// Personal says that the user has settings of their own, in files or variables.
	Personal bool
	// Notes name variables that have no effect because they are misspelt.
	Notes []string
}

// Caller reads a client's settings, and records the bounds that they raise. A bad
// variable is an error. A bad file is not: a running daemon goes on with its last
// good settings.
func (s *Source) Caller() (Caller, error) {
	sn, envErr, filesErr := s.read()
	if envErr != nil {
		return Caller{}, envErr
	}
	if filesErr == nil {
		sn.remember(true)
	}
	text := func(key string) string { return cmp.Or(sn.env[key], sn.files[key]).text }
	c := Caller{Socket: text("socket"), Notes: s.misspeltVariables(), Values: url.Values{}, Personal: s.Paths.Named || s.Paths.Exist()}
	// remote.url and socket both name a daemon. A flag beats a variable, and a variable a file.
	if text("remote.url") != "" && s.flags["socket"] == "" && (s.environ[socket.PathVar] == "" || s.environ["SEEKD_REMOTE_URL"] != "") {
		return sn.remoteCaller()
	}
	c.Autostart, _ = search.ParseSwitch(cmp.Or(text("autostart"), "true"))
	header := url.Values{}
	for _, v := range sn.env {
		setting, name := v.Setting, v.Where
		if setting.isPath {
			c.Environ = append(c.Environ, setting.Variable()+"="+v.text)
		}
		c.Personal = c.Personal || setting.Key == s.engines[0].ID+".url" || setting.scope == fixed
		switch {
		case setting.scope == perProcess:
		case setting.scope == fixed:
			header.Set(name, digest(v.canonical))
		case setting.scope == perOwner && !setting.isPath: // a plugin could not make a path absolute
			header.Set(name, digest(v.canonical))
			c.Values.Set(name, v.text)
		default:
			header.Set(name, v.text)
		}
	}
	if s.Paths.Named {
		c.Environ = append(c.Environ, PathVar+"="+s.Paths.Config)
		header.Set(PathVar, digest(s.Paths.Config))
	} else if s.Paths.Exist() {
		header.Set(ownFiles, digest(s.Paths.Config))
	}
	c.Variables = header.Encode()
	return c, nil
}

func digest(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:16])
}

// A CallerEnv is what a request says of its caller's environment.
type CallerEnv struct {
	Variables, Values string // [socket.VariablesHeader] and [socket.ValuesHeader]
	Owner             bool   // only the owner's Values count
	Remote            bool   // a caller from the network may say no more than a request could
}

// For returns a caller's settings. The error is a [search.SettingsConflict] if the
// caller names another cache or settings file, and holds for every route.
func (sn *Snapshot) For(caller CallerEnv) (*Settings, error) {
	if caller.Variables == "" && caller.Values == "" {
		return sn.Settings, nil
	}
	sent, sentErr := url.ParseQuery(caller.Variables)
	values, valuesErr := url.ParseQuery(caller.Values)
	if sentErr != nil || valuesErr != nil { // neither error is shown, since it could quote a key
		return nil, search.Errorf(search.InvalidRequest, "the headers %s and %s must be URL queries", socket.VariablesHeader, socket.ValuesHeader)
	}
	for _, name := range []string{PathVar, ownFiles} {
		mustAgree := !caller.Remote && (name == PathVar || sn.source.SelfStarted && sn.Paths.Named)
		if mustAgree && sent.Has(name) && sent.Get(name) != digest(sn.Paths.Config) {
			return nil, otherInstance("reads its settings from "+sn.Paths.Config, name)
		}
	}
	own := layer{}
	var unmet []Value
	for _, setting := range sn.source.table {
		i := slices.IndexFunc(setting.Variables(), func(name string) bool { return sent.Has(name) || values.Has(name) })
		if i < 0 || setting.scope == perProcess || caller.Remote && setting.scope != perRequest {
			continue
		}
		v := Value{Setting: setting, Origin: Environment, Where: setting.Variables()[i]}
		text, inEffect, inEnv := sent.Get(v.Where), sn.Value(setting.Key), sn.env[setting.Key]
		switch {
		case setting.scope != perOwner && setting.scope != fixed: // the text is the value itself
		case setting.scope == perOwner && caller.Owner && (values.Has(v.Where) || setting.isPath):
			text = cmp.Or(values.Get(v.Where), text)
		case inEffect.isNamedBy(text):
			text = inEffect.text
		case inEnv.isNamedBy(text):
			text = inEnv.text
		case setting.scope == fixed:
			return nil, otherInstance("keeps its cache in "+sn.Cache.Dir, v.Where)
		default:
			unmet = append(unmet, v)
			continue
		}
		if err := own.put(v, text, ""); err != nil {
			return nil, search.Classify(err, search.InvalidRequest)
		}
	}
	return sn.resolve(own, unmet)
}

func otherInstance(has, name string) error {
	return search.Errorf(search.SettingsConflict, "the running daemon %s, and your %s is another, so nothing was done; "+
		"run seekd stop and try again, or set SEEKD_SOCKET and SEEKD_CACHE_DIR for a separate daemon", has, name)
}

// isNamedBy reports whether what a caller sent is v's digest, or the path that v is.
func (v Value) isNamedBy(sent string) bool {
	return v.Setting != nil && (sent == digest(v.canonical) || v.Setting.isPath && sent == v.canonical)
}

// affects reports whether a setting matters to a call to e.
func (s *Settings) affects(setting *Setting, e *Engine) bool {
	if setting.Engine != "" {
		return setting.Engine == e.Descriptor.ID
	}
	return setting.scope == perOwner && s.Network.uses(setting.Key, e.URL)
}

// Conflict returns an error if a call to e would need a variable that this caller
// may not set, or sent no value for. The error names it and the fix.
func (s *Settings) Conflict(e *Engine) error { return s.conflict(e, false) }

// HitConflict is like [Settings.Conflict], for the variables that decide which
// cached answers are this caller's.
func (s *Settings) HitConflict(e *Engine) error { return s.conflict(e, true) }

func (s *Settings) conflict(e *Engine, onHit bool) error {
	for _, v := range s.unmet {
		if setting := v.Setting; s.affects(setting, e) && (!onHit || setting.inCacheKey) {
			actual := cmp.Or(s.Value(setting.Key).Shown(), "none")
			if actual == search.Redacted {
				actual = "another"
			}
			return search.Errorf(search.SettingsConflict, "%s is set here, but the running daemon, which others share, has %s for %s; "+
				"unset %[1]s, or have its owner run %[4]s", v.Where, actual, setting.Key, setting.Command())
		}
	}
	return nil
}

// Inheritance returns the variables of the daemon's starter that are in effect
// for a search on e, although this caller does not have them.
func (s *Settings) Inheritance(e *Engine) (names []string) {
	for _, v := range s.Values {
		if v.Origin == Inherited && s.affects(v.Setting, e) {
			names = append(names, v.Where)
		}
	}
	return names
}
