package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"seekd/cache"
	"seekd/cmd/internal/term"
	"seekd/daemon/config"
	"seekd/socket"
)

// confirmBound says how many entries would go if the setting were saved as text,
// and on a terminal fails unless the user agrees. Empty text is the default.
func (f *settingsFiles) confirmBound(ctx context.Context, setting *config.Setting, text string) error {
	text = cmp.Or(text, setting.Default)
	source, noFile := f.source(), config.Paths{Config: filepath.Join(os.DevNull, "none")}
	current, currentErr := source.Load()
	proposed, proposedErr := config.New(engines(), noFile, nil, map[string]string{setting.Key: text}).Load()
	if currentErr != nil || proposedErr != nil {
		return nil //nolint:nilerr // saving reports them
	}
	bounds, isBound := map[string]socket.Bounds{
		"cache.keep":     {KeepSeconds: proposed.Cache.Keep.Seconds()},
		"cache.max_size": {MaxSize: proposed.Cache.MaxSize},
		"read.max_size":  {PagesMaxSize: proposed.Read.MaxSize},
	}[setting.Key]
	asked, _ := setting.Check(text)
	if _, err := os.Stat(filepath.Join(current.Cache.Dir, cache.FileName)); err != nil || !isBound || !current.Loosens(asked) {
		return nil //nolint:nilerr // there is no cache to lose anything from
	}

	what := "the entries past it"
	switch excess, err := f.excess(ctx, bounds); {
	case err != nil:
		f.warn("the entries could not be counted: " + err.Error())
	case excess.Entries+excess.Pages == 0:
		return nil
	case bounds.KeepSeconds > 0:
		what = countEntries(excess.Entries+excess.Pages) + " older than " + inWords(proposed.Cache.Keep)
	default:
		what = "the oldest entries, about " + humanize.Comma(int64(excess.Entries+excess.Pages)) + " of them"
	}
	f.errOut.Printf("%s = %s deletes %s.\n", setting.Key, text, what)
	if f.yes || !term.IsTerminal(os.Stdin) {
		return nil
	}
	if err := f.askToRemove("them"); err != nil {
		return fmt.Errorf("%w, and %s is as it was", err, setting.Key)
	}
	return nil
}

// excess asks the daemon that reads these files what it would delete.
func (f *settingsFiles) excess(ctx context.Context, bounds socket.Bounds) (*socket.Excess, error) {
	if f.system {
		return (&socket.Client{Path: socket.SystemPath, Start: socket.NoStart}).Excess(ctx, bounds)
	}
	launcher, err := f.launcher()
	if err != nil {
		return nil, err
	}
	launcher.Remote, launcher.Personal = nil, true
	client := launcher.Client()
	if err := launcher.Upgrade(ctx, client); err != nil {
		return nil, err
	}
	return client.Excess(ctx, bounds)
}

// inWords spells out a length of time, since 1m is easily meant as a month.
func inWords(d time.Duration) string {
	units := []struct {
		name   string
		length time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second}}
	for _, unit := range units {
		if d%unit.length == 0 {
			return english.Plural(int(d/unit.length), unit.name, "")
		}
	}
	return d.String()
}
