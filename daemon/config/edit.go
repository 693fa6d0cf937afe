package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Set saves a setting: in secrets.env if it is or holds a secret, and else in
// config.toml. Comments and other settings stay as they are. Empty text removes
// the setting.
func (s *Source) Set(key, text string) (Value, error) {
	setting, err := s.Lookup(key)
	if err != nil {
		return Value{}, err
	}
	v, err := s.Check(setting, text)
	if err != nil {
		return Value{}, err
	}
	return v, s.save([]Value{v}, "")
}

// Check returns text as a value of the setting, or says why it is none.
func (s *Source) Check(setting *Setting, text string) (Value, error) {
	checked := layer{setting: {Setting: setting}}
	err := s.put(checked, checked[setting], text, "")
	return checked[setting], err
}

// FileFor returns the file in which v is saved.
func (s *Source) FileFor(v Value) string {
	if v.Confidential() {
		return s.Paths.Secrets()
	}
	return s.Paths.Config
}

// Saved returns what the files say about a setting, whatever the environment does.
func (s *Source) Saved(key string) (Value, bool) {
	setting, _ := s.Lookup(key)
	env, _ := s.environment()
	files, _, _ := s.files(env)
	v, ok := files[setting]
	return v, ok
}

// Unsaved returns the settings that the flags and the environment have, and the
// files do not. One that would loosen a rule or lower a bound is left out.
func (s *Source) Unsaved() ([]Value, error) {
	snapshot, err := s.Load()
	if err != nil {
		return nil, err
	}
	var unsaved []Value
	for _, setting := range s.table {
		saved := s.valueIn(snapshot.files, setting)
		if v, ok := snapshot.env[setting]; ok && (v.canonical != saved.canonical || saved.Origin == Remembered) && !v.loosens(saved) {
			unsaved = append(unsaved, v)
		}
	}
	return unsaved, nil
}

// Carry saves values, such as those from [Source.Unsaved] of this or another
// source, for programs that lack this environment. It returns all that it saved:
// see [Source.ToCarry].
func (s *Source) Carry(values []Value) ([]Value, error) {
	values, err := s.ToCarry(values)
	if err != nil {
		return nil, err
	}
	return values, s.save(values, "")
}

// ToCarry returns what [Source.Carry] would save: values, and if those could change
// the default engine, the one in effect.
func (s *Source) ToCarry(values []Value) ([]Value, error) {
	snapshot, err := s.Load()
	if err != nil {
		return nil, err
	}
	values = slices.Clone(values)
	carries := func(key string) bool {
		return slices.ContainsFunc(values, func(v Value) bool { return v.Setting.Key == key })
	}
	for i, v := range values {
		// The value may be another source's, whose table is another too.
		if values[i].Setting, err = s.Lookup(v.Setting.Key); err != nil {
			return nil, err
		}
		section, isURL := strings.CutSuffix(v.Setting.Key, ".url")
		replaced := func(other Value) bool {
			return other.Setting.Secret && other.Setting.Section() == section
		}
		if isURL && snapshot.Withheld(section) && !slices.ContainsFunc(values, replaced) {
			return nil, fmt.Errorf("the saved key of %s is for another URL than %s, and would be sent there; "+
				"unset %[2]s, or run seekd auth remove %[1]s", section, v.Where)
		}
	}
	engine := snapshot.Value("engine")
	if _, saved := snapshot.files[engine.Setting]; !saved && !carries("engine") &&
		slices.ContainsFunc(values, func(v Value) bool { return v.Setting.Secret && v.Setting.Engine != "" }) {
		values = append(values, Value{Setting: engine.Setting, Origin: Default, Where: "the engine in effect", text: snapshot.DefaultEngine})
	}
	return values, nil
}

// save writes checked values to the files, and nothing unless all fit. A new
// config.toml begins as blank, and gets the rules and bounds of a missing one.
func (s *Source) save(values []Value, blank string) error {
	if len(values) == 0 && blank == "" {
		return nil
	}
	env, _ := s.environment()
	files, _, _ := s.files(env)
	if stat(s.Paths.Config) == nil {
		values = append(slices.Collect(maps.Values(s.kept(s.record.read(), s.Paths.Config, ""))), values...)
	}
	if err := s.write(values, blank, files); err != nil {
		return err
	}
	s.forget(values, s.cacheDir(env, files))
	s.locate("")
	if files, _, err := s.files(env); err == nil {
		s.remember(env, files, false)
	}
	return nil
}

func (s *Source) write(values []Value, blank string, files layer) error {
	unlock, err := lockDirOf(s.Paths.Config)
	if err != nil {
		return err
	}
	defer unlock()
	oldConfig, configErr := readText(s.Paths.Config)
	oldSecrets, secretsErr := readText(s.Paths.Secrets())
	config, secrets, err := cmp.Or(oldConfig, blank), oldSecrets, errors.Join(configErr, secretsErr)
	files = maps.Clone(files)
	for _, v := range values {
		files[v.Setting] = v
	}
	for _, v := range values {
		open, secret, site := v.text, "", ""
		if v.Setting.Secret {
			site = siteOf(files[s.sibling(v.Setting, "url")].canonical)
		}
		if v.Confidential() {
			open, secret = "", v.text
		}
		if err == nil {
			config, err = s.editConfig(config, v.Setting, open)
		}
		if err == nil {
			secrets, err = s.editSecrets(secrets, v.Setting, secret, site)
		}
	}
	// A URL goes first, so that a new key is never in effect with the old one.
	if err == nil && config != oldConfig {
		err = writeText(s.Paths.Config, config)
	}
	if err == nil && secrets != oldSecrets {
		err = writeText(s.Paths.Secrets(), secrets)
	}
	return err
}

// editConfig returns config.toml with the setting's value, or without the setting.
func (s *Source) editConfig(text string, setting *Setting, value string) (string, error) {
	doc, err := parseTOML(s.Paths.Config, text)
	if err != nil {
		return "", err
	}
	isSetting := func(p pair) bool {
		found, _ := s.Lookup(p.key)
		return found == setting
	}
	var literal string
	if value != "" {
		literal = setting.literal(value)
	}
	if i := slices.IndexFunc(doc.pairs, isSetting); i >= 0 {
		text = doc.replace(doc.pairs[i], literal)
	} else if value != "" {
		text = doc.insert(setting.Key, literal)
	}
	doc, err = parseTOML(s.Paths.Config, text)
	if err != nil || slices.ContainsFunc(doc.pairs, func(p pair) bool { return isSetting(p) && p.text != value }) {
		return "", fmt.Errorf("%s cannot be changed in %s as that file is written; use seekd config edit", setting.Key, s.Paths.Config)
	}
	return text, nil
}

// editSecrets returns secrets.env with the setting's value, or without the setting.
func (s *Source) editSecrets(text string, setting *Setting, value, site string) (_ string, err error) {
	var replacement string
	if value != "" {
		// The variable that people know reads best.
		if replacement, err = assignment(setting.Variables()[min(1, len(setting.Aliases))], value); err != nil {
			return "", err
		}
		if site != "" {
			replacement += siteMark + site
		}
		replacement += "\n"
	}
	var edited string
	for line := range strings.Lines(text) {
		if name, _, _ := parseAssignment(line); s.byVariable[name] == setting {
			line, replacement = replacement, ""
		}
		edited += line
	}
	if replacement != "" {
		edited = withNewline(edited) + replacement
	}
	return edited, nil
}

// Create makes a config.toml that sets nothing and explains everything, unless
// there is one.
func (s *Source) Create() error {
	if stat(s.Paths.Config) != nil {
		return nil
	}
	return s.save(nil, s.template())
}

func (s *Source) template() string {
	var b strings.Builder
	b.WriteString("# seekd's settings. An edit applies from the next search.\n# Keys go in secrets.env: see seekd auth.\n")
	var current string
	for _, setting := range s.table {
		if setting.Secret {
			continue
		}
		name := setting.Key
		if section, rest, nested := strings.Cut(name, "."); nested {
			name = rest
			if section != current {
				current = section
				fmt.Fprintf(&b, "\n[%s]", section)
			}
		}
		fmt.Fprintf(&b, "\n# %s\n# %s = %s\n", setting.Help, name, setting.literal(s.valueIn(nil, setting).text))
	}
	return b.String()
}
