package main

import (
	"cmp"
	"context"
	"os"

	"seekd/cmd/internal/launch"
	"seekd/cmd/internal/term"
	"seekd/daemon/config"
	"seekd/search"
	"seekd/socket"
)

// An app is what all commands share.
type app struct {
	out, errOut            *term.Writer
	socketFlag, configFlag string
	json                   bool // --json, for the commands that have it
}

// source returns where this command's settings come from.
func (a *app) source() *config.Source {
	return a.sourceAt(config.UserPaths(), map[string]string{})
}

// sourceAt is source with other files, and with a command's own flags, by key.
func (a *app) sourceAt(paths config.Paths, flags map[string]string) *config.Source {
	flags["socket"] = a.socketFlag
	source := config.New(engines(), paths.WithConfig(cmp.Or(a.configFlag, os.Getenv(config.PathVar))), os.Environ(), flags)
	source.UserAgent = "seekd/" + version
	return source
}

// systemSource returns the settings of the machine's daemon, which has none of
// this command's environment.
func systemSource() *config.Source {
	return config.New(engines(), config.SystemPaths(), nil, nil)
}

func (a *app) launcher() (*launch.Launcher, error) {
	return launch.New(a.source(), version)
}

// client returns a client of a running daemon, which it first replaces if that is outdated.
func (a *app) client(ctx context.Context) (*socket.Client, error) {
	launcher, err := a.launcher()
	if err != nil {
		return nil, err
	}
	a.warn(launcher.Notes...)
	client := launcher.Client()
	return client, launcher.Upgrade(ctx, client)
}

// output prints v with --json, and otherwise calls printText.
func (a *app) output(v any, printText func()) {
	if a.json {
		a.out.JSON(v)
	} else {
		printText()
	}
}

// unsaved returns the settings that only this shell has, and names those that are left out.
func (a *app) unsaved(source *config.Source) ([]config.Value, error) {
	settings, err := source.Load()
	if err != nil {
		return nil, err
	}
	for _, v := range settings.Values {
		a.warnIfLoosens(settings, v)
	}
	return source.Unsaved()
}

// warnIfLoosens reports whether v goes against a rule or bound in the files of
// settings, and if so says that it is not saved there.
func (a *app) warnIfLoosens(settings *config.Snapshot, v config.Value) bool {
	loosens := settings.Loosens(v)
	if loosens {
		command := v.Setting.Command()
		if settings.Paths.Config == config.SystemPaths().Config {
			command = "sudo " + command + " --system"
		}
		a.warn(v.Where + " is not saved, since it would loosen a rule or lower a bound; for that, run " + command)
	}
	return loosens
}

// carry saves settings that were only in the environment into to's files, for
// programs that will not have it, and says so.
func (a *app) carry(to *config.Source, values []config.Value) error {
	saved, err := to.Carry(values)
	if err != nil {
		return err
	}
	a.printCarried("Saved", to, saved)
	return nil
}

// previewCarry says what carry would save.
func (a *app) previewCarry(to *config.Source, values []config.Value) error {
	values, err := to.ToCarry(values)
	a.printCarried("Would save", to, values)
	return err
}

func (a *app) printCarried(verb string, to *config.Source, values []config.Value) {
	for _, v := range values {
		a.out.Printf("%s %s = %s (%s) in %s\n", verb, v.Setting.Key, search.Plain(v.Shown()), v.Where, to.FileFor(v))
	}
}
