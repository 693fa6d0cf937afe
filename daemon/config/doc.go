// Package config reads and edits seekd's settings.
//
// Each setting is declared once, in the table. Its variable, default, help and
// reference entry all derive from there. A value comes from the first of: a
// flag, the environment, secrets.env, config.toml, the default.
//
// One daemon serves many callers, each with an environment of its own. So a
// [Snapshot] of the files gives each caller its own [Settings]: see
// [Snapshot.For]. The folders in use, the last good rules and the highest bounds
// are kept in a record, so that they do not depend on who starts the daemon.
package config
