package plugins

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/pelletier/go-toml/v2"
)

func codex() Host {
	dir := dirFrom("CODEX_HOME", home(".codex"))
	return mcpHost("codex", "Codex", "codex", dir, codexConfig(filepath.Join(dir, "config.toml")))
}

// codexConfig is the path of a TOML file that only Codex's own commands change.
type codexConfig string

func (c codexConfig) connect(binary string) (Plan, error) {
	e, data, err := c.entry()
	if e.command() == binary && e.hasGoodArgs() {
		return nil, nil
	}
	byHand := FileError{Verb: "add", Snippet: codexTable(binary)}
	if e != nil {
		byHand = FileError{Verb: "change", Snippet: codexChanges(e, binary)}
		if !e.isOurs() || !e.isPlain() {
			err = errors.New("codex mcp add would drop what you have written in seekd's entry")
		}
	}
	return c.plan(e, data, err, byHand, "add", serverName, "--", binary, "mcp")
}

func (c codexConfig) disconnect() (Plan, error) {
	e, data, err := c.entry()
	if !e.isOurs() && err == nil {
		return nil, nil
	}
	return c.plan(e, data, err, FileError{Verb: "remove", Snippet: codexTable("seekd")}, "remove", serverName)
}

// plan runs codex mcp, which replaces or removes e, unless err says why not.
func (c codexConfig) plan(e entry, data []byte, err error, byHand FileError, args ...string) (Plan, error) {
	if err == nil && !onPath("codex") {
		err = errors.New("codex, which edits it, is not on PATH")
	}
	if err = cmp.Or(err, checkWritable(string(c))); err != nil {
		byHand.Path, byHand.Err = string(c), err
		return nil, &byHand
	}
	plan := Plan{{Command: append([]string{"codex", "mcp"}, args...)}}
	if e != nil && (!e.isPlain() || mayLoseComment(data)) {
		return withCopy(plan, string(c), data)
	}
	return plan, nil
}

// mayLoseComment reports whether a file has a comment that could go with seekd's
// entry: above it, or in it.
func mayLoseComment(file []byte) bool {
	table := regexp.MustCompile(`(?m)(^\s*#.*\n)*^\s*\[mcp_servers\.seekd](?s:.*?)(^\[|\z)`).Find(file)
	if table == nil { // it is written in another way
		table = file
	}
	return bytes.Contains(table, []byte("#"))
}

func codexTable(binary string) string {
	return "[mcp_servers.seekd]\ncommand = " + quote(binary) + "\nargs = [\"mcp\"]"
}

// codexChanges says which lines of e must change, and to what.
func codexChanges(e entry, binary string) string {
	text := "# In the table mcp_servers.seekd, set the following, and keep its other lines."
	if e.isRemote() {
		text = "# In the table mcp_servers.seekd, put the following in place of all its lines."
	}
	if e.command() != binary {
		text += "\ncommand = " + quote(binary)
	}
	if !e.hasGoodArgs() {
		text += "\nargs = [\"mcp\"]"
	}
	return text
}

// entry returns seekd's entry, if there is one, and the whole file.
func (c codexConfig) entry() (entry, []byte, error) {
	data, err := read(string(c))
	if err != nil {
		return nil, nil, err
	}
	var file struct {
		Servers map[string]entry `toml:"mcp_servers"`
	}
	err = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return file.Servers[serverName], data, err
}
