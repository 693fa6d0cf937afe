package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"seekd/search"
)

// A Source is all the places that settings come from. Make one with [New].
type Source struct {
	Paths     Paths
	UserAgent string
	// SelfStarted says that the environment is that of one client among many.
	SelfStarted bool

	offered    Paths // by the environment
	record     *recordFile
	engines    []search.Descriptor
	table      []*Setting
	byVariable map[string]*Setting
	environ    map[string]string
	flags      map[string]string
}

// New returns the source of the settings of engines, the first of which is the
// default. environ is as from [os.Environ], and flags are values by key.
func New(engines []search.Descriptor, paths Paths, environ []string, flags map[string]string) *Source {
	s := &Source{
		UserAgent: "seekd", offered: paths, record: &recordFile{path: paths.Record}, engines: engines, table: table(engines),
		byVariable: map[string]*Setting{}, environ: map[string]string{}, flags: flags,
	}
	for _, setting := range s.table {
		for _, name := range setting.Variables() {
			s.byVariable[name] = setting
		}
	}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); s.byVariable[name] != nil || strings.HasPrefix(name, "SEEKD_") {
			s.environ[name] = value
		}
	}
	s.Paths = s.locate("")
	return s
}

// Table returns every setting.
func (s *Source) Table() []*Setting { return s.table }

// Lookup returns the setting with the given key, or an error that names the
// nearest one. Case, and - for _, do not matter.
func (s *Source) Lookup(key string) (*Setting, error) {
	if setting := s.byVariable[(&Setting{Key: key}).Variable()]; setting != nil {
		return setting, nil
	}
	if setting := s.byVariable[key]; setting != nil {
		return setting, nil
	}
	var keys []string
	for _, setting := range s.table {
		keys = append(keys, setting.Key)
		if strings.HasSuffix(key, "."+setting.Key) {
			return nil, fmt.Errorf("there is no setting %s; %s belongs above the first [section]", search.Quote(key), setting.Key)
		}
	}
	if near := nearest(strings.ToLower(key), keys); near != "" {
		return nil, fmt.Errorf("there is no setting %s; did you mean %s?", search.Quote(key), near)
	}
	return nil, fmt.Errorf("there is no setting %s; seekd config show --all lists them", search.Quote(key))
}

// nearest returns the name of which word is likely a typo, if any.
func nearest(word string, names []string) (near string) {
	best := 3
	for _, name := range names {
		if strings.HasSuffix(name, "."+word) {
			return name // its section was left out
		}
		if d := levenshtein.ComputeDistance(search.Truncate(word, 100), name); d < best {
			near, best = name, d
		}
	}
	return near
}

// A layer is what one place says, checked.
type layer map[*Setting]Value

// put checks text and adds it to l. Blank text is no value. A relative path is
// taken from dir.
func (s *Source) put(l layer, v Value, text, dir string) (err error) {
	v.text = strings.TrimSpace(text)
	if v.text == "" {
		return nil
	}
	if v.Setting.isPath {
		if v.text, err = absolute(v.text, dir); err != nil {
			return v.refused(err)
		}
	}
	if v.canonical, err = v.Setting.bind(s.blank(), v.text); err != nil {
		return v.refused(err)
	}
	if v.Setting.isList {
		v.text = v.canonical
	}
	l[v.Setting] = v
	return nil
}

// valueIn returns the setting's value in l, or else its default.
func (s *Source) valueIn(l layer, setting *Setting) Value {
	v := Value{Setting: setting, Origin: Default, text: setting.Default}
	if setting.scope == fixed {
		v.text = s.Paths.CacheDir
	}
	return cmp.Or(l[setting], v)
}

// blank returns settings with nothing set.
func (s *Source) blank() *Settings {
	settings := &Settings{userAgent: s.UserAgent}
	for _, d := range s.engines {
		settings.Engines = append(settings.Engines, &Engine{Descriptor: d, Options: map[string]string{}})
	}
	return settings
}

// environment returns what the flags and variables say.
func (s *Source) environment() (layer, error) {
	l := layer{}
	var errs []error
	for _, setting := range s.table {
		v, text := Value{Setting: setting, Origin: Flag}, s.flags[setting.Key]
		if text != "" {
			v.Where = "--" + strings.ReplaceAll(setting.Key, ".", "-")
		}
		for _, name := range setting.Variables() {
			if strings.TrimSpace(text) == "" {
				v.Origin, v.Where, text = Environment, name, s.environ[name]
			}
		}
		errs = append(errs, s.put(l, v, text, ""))
	}
	return l, errors.Join(errs...)
}

// files returns what secrets.env and config.toml say and what is remembered, with
// notes on what is amiss but does no harm. With an error, it returns what could be read.
func (s *Source) files(env layer) (l layer, notes []string, err error) {
	l = layer{}
	configErr := s.readConfig(l)
	notes, secretsErr := s.readSecrets(l)
	s.recall(s.record.read(), env, l)
	return l, notes, errors.Join(configErr, secretsErr)
}

func (s *Source) readConfig(l layer) error {
	text, err := readText(s.Paths.Config)
	doc, parseErr := parseTOML(s.Paths.Config, text)
	errs := []error{err, parseErr}
	for _, pair := range doc.pairs {
		where := fmt.Sprintf("%s:%d", s.Paths.Config, pair.line)
		switch setting, err := s.Lookup(pair.key); {
		case err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", where, err))
		case setting.Secret:
			errs = append(errs, fmt.Errorf("%s: %s belongs in secrets.env: remove it here, and run %s", where, setting.Key, setting.Command()))
		default:
			errs = append(errs, s.put(l, Value{Setting: setting, Origin: ConfigFile, Where: where}, pair.text, filepath.Dir(s.Paths.Config)))
		}
	}
	return errors.Join(errs...)
}

func (s *Source) readSecrets(l layer) (notes []string, err error) {
	path := s.Paths.Secrets()
	text, err := readText(path)
	errs := []error{err}
	for i, line := range strings.Split(text, "\n") {
		where := fmt.Sprintf("%s:%d", path, i+1)
		name, value, err := parseAssignment(line)
		if setting := s.byVariable[name]; setting != nil {
			err = s.put(l, Value{Setting: setting, Origin: SecretsFile, Where: where, site: siteOfLine(line)}, value, filepath.Dir(path))
		} else if err != nil {
			err = fmt.Errorf("%s: %w", where, err)
		} else if note := s.misspelt(name); note != "" {
			notes = append(notes, where+": "+note)
		}
		errs = append(errs, err)
	}
	if info := stat(path); info != nil && info.Mode().Perm()&0o077 != 0 {
		notes = append(notes, fmt.Sprintf("%s has mode %o, open to other users; run chmod 600 on it", path, info.Mode().Perm()))
	}
	return notes, errors.Join(errs...)
}

// misspelt returns a note if name is nearly one of seekd's variables. Other names
// may be other programs', or a key pasted in the wrong place, so are not repeated.
func (s *Source) misspelt(name string) string {
	if name == "" || name == PathVar || s.byVariable[name] != nil {
		return ""
	}
	if near := nearest(strings.ToUpper(name), slices.Sorted(maps.Keys(s.byVariable))); near != "" {
		return fmt.Sprintf("%s is not a setting; did you mean %s?", search.Quote(name), near)
	}
	return ""
}

func (s *Source) misspeltVariables() (notes []string) {
	for _, name := range slices.Sorted(maps.Keys(s.environ)) {
		if note := s.misspelt(name); note != "" {
			notes = append(notes, "the variable "+note)
		}
	}
	return notes
}

// Load reads the settings. The error names each bad one, and where it is.
func (s *Source) Load() (*Snapshot, error) {
	env, envErr := s.environment()
	files, notes, filesErr := s.files(env)
	if err := errors.Join(envErr, filesErr); err != nil {
		return nil, err
	}
	notes = append(notes, s.misspeltVariables()...)
	paths := s.Paths
	if paths.Named && !paths.Exist() {
		notes = append(notes, paths.Config+" does not exist")
	} else if s.offered.Exist() && !os.SameFile(stat(filepath.Dir(s.offered.Config)), stat(filepath.Dir(paths.Config))) {
		notes = append(notes, fmt.Sprintf("the settings in %s are not read, since %s had some first; move them there, or delete %s",
			filepath.Dir(s.offered.Config), filepath.Dir(paths.Config), paths.Record))
	}
	for _, setting := range s.table {
		if v := files[setting]; v.Origin == Remembered && strings.HasSuffix(v.Where, isMissing) {
			notes = append(notes, fmt.Sprintf("%s stays as it was set by %s; seekd config unset %[1]s ends that", setting.Key, v.Where))
		}
	}
	if s.cacheDir(env, files) != paths.CacheDir {
		paths.OtherCaches = nil
	}
	for _, dir := range paths.OtherCaches {
		notes = append(notes, fmt.Sprintf("there is a second cache in %s, which is not searched; "+
			"seekd cache clear and remove erase from both, and you may delete it", dir))
	}
	snapshot := &Snapshot{Paths: paths, notes: notes, source: s, env: env, files: files}
	var err error
	snapshot.Settings, err = snapshot.resolve(nil, nil)
	return snapshot, err
}
