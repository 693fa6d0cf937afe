package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// siteMark follows a secret in secrets.env, before the server that it was saved
// for. So a later change of the URL does not take the secret along.
const siteMark = " # for "

// siteOf returns the server in a URL, or "".
func siteOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return ""
}

// siteOfLine returns the server that a line of secrets.env is for, or "".
func siteOfLine(line string) string {
	_, address, _ := strings.Cut(line, siteMark)
	return siteOf(strings.TrimSpace(address))
}

// sibling returns the setting with the given name in the section of another, or nil.
func (s *Source) sibling(of *Setting, name string) *Setting {
	return s.byVariable[(&Setting{Key: of.Section() + "." + name}).Variable()]
}

// savedTogether reports whether a secret from these files may go to address.
func (l layer) savedTogether(secret, address Value) bool {
	return address.canonical == l[address.Setting].canonical && (secret.site == "" || secret.site == siteOf(address.canonical))
}

// checkSavedWithURL returns an error if the saved secret with the given key would
// go to another URL than it was saved with.
func (s *Source) checkSavedWithURL(key string, env, files layer) error {
	setting, _ := s.Lookup(key)
	secret, address := cmp.Or(env[setting], files[setting]), cmp.Or(env[s.sibling(setting, "url")], files[s.sibling(setting, "url")])
	if secret.Origin == SecretsFile && address.text != "" && !files.savedTogether(secret, address) {
		return fmt.Errorf("the saved %s was not saved with the URL in %s, so it is not sent there; set %s too, or run %s",
			key, address.Where, setting.Variable(), setting.Command())
	}
	return nil
}

// Withheld reports whether the secret of a section, such as fastcrw or valkey, is
// kept back because it is for another URL.
func (sn *Snapshot) Withheld(section string) bool {
	if e, err := sn.Engine(section); err == nil {
		return e.KeyWithheld
	}
	return slices.ContainsFunc(sn.Values, func(v Value) bool {
		return v.Setting.Secret && v.Setting.Section() == section && sn.source.checkSavedWithURL(v.Setting.Key, sn.env, sn.files) != nil
	})
}
