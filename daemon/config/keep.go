package config

import (
	"cmp"
	"slices"
)

const isMissing = ", which is missing"

// recall adds to files the rules and bounds of a settings file that is missing,
// and the higher bounds that the cache has had from variables or another file.
func (s *Source) recall(r *record, env, files layer) {
	for _, path := range []string{s.Paths.Secrets(), s.Paths.Config} {
		for setting, v := range s.kept(r, path, path+isMissing) {
			if _, saved := files[setting]; !saved && stat(path) == nil {
				files[setting] = v
			}
		}
	}
	dir := s.cacheDir(env, files)
	for _, from := range r.Sources[dir] {
		where := from
		if from == dir {
			where = "an earlier command's variable"
		}
		for setting, v := range s.kept(r, from, where) {
			if setting.scope == bound && from != s.Paths.Config && from != s.Paths.Secrets() && s.valueIn(files, setting).loosens(v) {
				files[setting] = v
			}
		}
	}
}

func (s *Source) kept(r *record, from, where string) layer {
	l := layer{}
	for key, text := range r.Kept[from] {
		if setting, err := s.Lookup(key); err == nil {
			_ = s.put(l, Value{Setting: setting, Origin: Remembered, Where: where}, text, "") // a bad one is left out
		}
	}
	return l
}

// remember records the rules and bounds in files, which have been through
// [Source.recall], and with raise the bounds that env raises above them.
func (s *Source) remember(env, files layer, raise bool) {
	dir := s.cacheDir(env, files)
	s.record.update(func(r *record) {
		keep := func(from string, v Value) {
			if r.Kept[from] == nil {
				r.Kept[from] = map[string]string{}
			}
			r.Kept[from][v.Setting.Key] = v.text
			if !slices.Contains(r.Sources[dir], from) {
				r.Sources[dir] = append(r.Sources[dir], from)
			}
		}
		for origin, path := range map[Origin]string{ConfigFile: s.Paths.Config, SecretsFile: s.Paths.Secrets()} {
			if stat(path) != nil {
				delete(r.Kept, path)
			}
			for setting, v := range files {
				if v.Origin == origin && (setting.guard != nil || setting.scope == fixed) {
					keep(path, v)
				}
			}
		}
		for setting, v := range env {
			if raise && setting.scope == bound && s.valueIn(files, setting).loosens(v) {
				keep(dir, v)
			}
		}
	})
}

// forget drops what is remembered of settings that the user has now set or unset.
func (s *Source) forget(values []Value, cacheDir string) {
	s.record.update(func(r *record) {
		for _, v := range values {
			for from, kept := range r.Kept {
				if from == s.Paths.Config || from == s.Paths.Secrets() || v.Setting.scope == bound && slices.Contains(r.Sources[cacheDir], from) {
					delete(kept, v.Setting.Key)
				}
			}
		}
	})
}

func (s *Source) cacheDir(env, files layer) string {
	setting, _ := s.Lookup("cache.dir")
	return cmp.Or(env[setting], s.valueIn(files, setting)).text
}
