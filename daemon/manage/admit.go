package manage

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"seekd/cache"
	"seekd/daemon/caller"
	"seekd/daemon/config"
	"seekd/search"
	"seekd/search/page"
)

// importKey returns the key that a search for r would have where r was fetched.
func importKey(c caller.Caller, r *looseRecord, engine *caller.Engine, adopt bool) (cache.Key, error) {
	q := search.ParseKeyText(r.Query)
	q.Limit, q.Lang, q.TBS = int(min(max(r.Limit, 1), search.MaxLimit)), r.Lang, r.TBS
	q, err := q.Normalize()
	if err != nil {
		return cache.Key{}, err
	}
	if c.Settings.Secrets.Redact(q.Text) != q.Text {
		return cache.Key{}, errors.New("its query holds one of seekd's keys or passwords")
	}
	if c.Rules.HoldsSecret(q.Text) {
		return cache.Key{}, errors.New("its query holds a secret")
	}
	key := engine.CacheKey(q, c.UID)
	if r.Owner != "" {
		if _, err := strconv.ParseUint(r.Owner, 10, 32); err != nil {
			return cache.Key{}, fmt.Errorf("owner %s is not a user ID", search.Quote(r.Owner))
		}
		key.Owner = r.Owner
	}
	switch {
	case len(r.Source) > len(engine.Namespace) || strings.Trim(r.Source, "0123456789abcdef") != "":
		return cache.Key{}, fmt.Errorf("source %s is not one that seekd wrote", search.Quote(r.Source))
	case r.Source != "" && !adopt:
		key.Namespace = r.Source
	case engine.Refusal != nil: // the caller's URL for the engine is not the daemon's
		return cache.Key{}, engine.Refusal
	}
	return key, nil
}

// importEntry returns the entry for r, after the checks that a search and an
// engine's answer go through.
func importEntry(c caller.Caller, r *looseRecord, rows search.Results, adopt bool) (cache.Entry, error) {
	engine, err := c.Engine(r.Engine)
	switch {
	case err != nil:
		return cache.Entry{}, err
	case engine.Descriptor.Pick != nil:
		return cache.Entry{}, aliasError(engine)
	case engine.Descriptor.Local:
		return cache.Entry{}, fmt.Errorf("answers from %s are never kept on disk", engine.Descriptor.ID)
	case !engine.Stored():
		return cache.Entry{}, fmt.Errorf("answers from %s are not kept on disk, as %[1]s.store is false", engine.Descriptor.ID)
	}
	key, err := importKey(c, r, engine, adopt)
	if err != nil {
		return cache.Entry{}, err
	}
	found := engine.Descriptor.Clean(search.Answer{Results: rows, Warnings: r.Warnings, Partial: r.Partial}, key.Limit, c.Settings.Secrets)
	if len(found.Results) == 0 {
		return cache.Entry{}, errors.New("it has no results with an http or https URL")
	}
	e, err := cache.NewEntry(key, found, time.Time{})
	e.Took, e.Legacy = seconds(r.TookSeconds, engine.Descriptor.Timeout), r.Format < recordFormat
	return e, err
}

// importPage returns the page for r, with its text made safe as a fetched page's is.
func importPage(c caller.Caller, r *looseRecord) (cache.Page, error) {
	url, _, urlErr := page.ParseURL(r.URL)
	finalURL, _, finalErr := page.ParseURL(cmp.Or(r.FinalURL, r.URL))
	secrets := c.Settings.Secrets
	oneLine := func(text string) string { return search.Truncate(secrets.Scrub(text), 500) }
	p := cache.Page{
		URL: url, FinalURL: finalURL, Title: oneLine(r.Title), Markdown: secrets.Redact(search.StripControls(r.Markdown)), Plain: r.Plain,
		Via: config.ViaDirect, Warnings: secrets.CleanWarnings(r.Warnings),
		ETag: oneLine(r.ETag), LastModified: oneLine(r.LastModified), MaxAge: seconds(r.MaxAgeSeconds, 365*24*time.Hour), NoCache: r.NoCache,
		Anchors: make(map[string]string, len(r.Anchors)), Took: seconds(r.TookSeconds, time.Minute),
	}
	if r.Via == config.ViaFastCRW {
		p.Via = r.Via
	}
	for fragment, heading := range r.Anchors {
		p.Anchors[oneLine(fragment)] = oneLine(heading)
	}
	switch {
	case urlErr != nil || finalErr != nil:
		return p, cmp.Or(urlErr, finalErr)
	case r.Private:
		return p, errors.New("a private page cannot be imported")
	case pageItem(p).holdsSecret(c) || secrets.Redact(url+" "+finalURL) != url+" "+finalURL:
		return p, errors.New("its URL holds a secret")
	case strings.TrimSpace(p.Markdown) == "":
		return p, errors.New("markdown is required")
	}
	return p, nil
}

func seconds(n float64, limit time.Duration) time.Duration {
	return time.Duration(min(max(n, 0), limit.Seconds()) * float64(time.Second))
}
