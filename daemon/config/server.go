package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// serverMark follows a secret in secrets.env, before the server that it was saved
// for. So a later change of the URL does not take the secret along.
const serverMark = " # for "

// serverOf returns the server in a URL, or "".
func serverOf(address string) string {
	if u, _ := serverURL(address); u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return ""
}

// serverOfLine returns the server that a line of secrets.env is for, or "".
func serverOfLine(line string) string {
	_, address, _ := strings.Cut(line, serverMark)
	return serverOf(strings.TrimSpace(address))
}

// fitsURL reports whether v, a secret or cache_id, was given for the URL that a
// caller whose variables are own has. A saved secret may also go to the default URL.
func (sn *Snapshot) fitsURL(v Value, own layer) bool {
	setting := sn.source.byVariable[variableOf(v.Setting.Section()+".url")]
	if _, isOwn := own[v.Setting.Key]; isOwn || setting == nil || v.text == "" {
		return true
	}
	url, given := sn.choose(setting, own).canonical, sn.saved(setting).canonical
	switch {
	case v.Origin == SecretsFile && v.Setting.Secret:
		return url == setting.Default || url == given && (v.server == "" || v.server == serverOf(url))
	case v.Origin == Inherited || !sn.source.SelfStarted:
		given = cmp.Or(sn.env[setting.Key].canonical, given)
	}
	return url == given
}

// Withheld reports whether the secret of a section, such as fastcrw or valkey, is
// kept back because it is for another URL.
func (sn *Snapshot) Withheld(section string) bool {
	i := slices.IndexFunc(sn.Values, isSecretOf(section))
	return i >= 0 && !sn.fitsURL(sn.Values[i], nil)
}

func isSecretOf(section string) func(Value) bool {
	return func(v Value) bool { return v.Setting.Secret && v.Setting.Section() == section }
}

func withheldError(secret *Setting) error {
	return fmt.Errorf("the saved %s was not saved with this %s.url, so it is not sent there; set %s too, or run %s",
		secret.Key, secret.Section(), secret.Variable(), secret.Command())
}
