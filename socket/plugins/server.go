package plugins

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A server is the entry that seekd needs in a list of MCP servers.
type server struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// An entry is what such a list has under seekd's name. The user may have written
// it, or added to it.
type entry map[string]any

func (e entry) command() string {
	command, _ := e["command"].(string)
	return command
}

// runsSeekd reports whether the command is seekd itself, and not a wrapper.
func (e entry) runsSeekd() bool {
	program := filepath.Base(e.command())
	return program == "seekd" || program == filepath.Base(os.Args[0])
}

// isOurs reports whether connecting could have written the command.
func (e entry) isOurs() bool { return e.runsSeekd() && filepath.IsAbs(e.command()) }

// hasGoodArgs reports whether the arguments are those of seekd mcp, with any flags.
func (e entry) hasGoodArgs() bool {
	args, _ := e["args"].([]any)
	first := name(args)
	return e.runsSeekd() && (first == "mcp" || strings.HasPrefix(first, "--") && slices.Contains(args, "mcp"))
}

// hasOwnArgs reports whether there are more arguments than connecting writes.
func (e entry) hasOwnArgs() bool {
	args, _ := e["args"].([]any)
	return len(args) > 1
}

// isPlain reports whether e has only what seekd, or a host's mcp add, puts there.
func (e entry) isPlain() bool {
	for key, value := range e {
		table, isTable := value.(map[string]any)
		if key != "type" && key != "command" && key != "args" && (!isTable || len(table) > 0) {
			return false
		}
	}
	return !e.hasOwnArgs()
}

// isRemote reports whether the host would call a URL, whatever the command.
func (e entry) isRemote() bool {
	return e["url"] != nil || e["httpUrl"] != nil || e["type"] != nil && e["type"] != "stdio"
}

func (d *draft) entry(s setting) entry {
	e, _ := d.Value(d.path(s)).(map[string]any)
	return e
}

// putServer writes a new entry, or else only the command line of the one that is
// there, whose variables and other keys stay.
func (d *draft) putServer(s setting, want server) error {
	// An update replaces what seekd wrote, and the receipt has what was there before.
	first := !d.receipted
	replace := func(id string, path []string, value any) error {
		if first {
			d.found[id] = d.Text(path)
		} else if _, isPath := value.(string); !isPath {
			d.drops = true // the user has changed it since
		}
		return d.Set(path, encode(value))
	}
	path, old := d.path(s), d.entry(s)
	if old == nil || old.isRemote() {
		return replace(s.id(), path, want)
	}
	if old.command() == want.Command && old.hasGoodArgs() {
		return nil
	}
	if err := replace(s.id()+".command", append(path, "command"), want.Command); err != nil || old.hasGoodArgs() {
		return err
	}
	return replace(s.id()+".args", append(path, "args"), want.Args)
}

// takeBack undoes the writing of s: of some keys of an entry, or else of all of it.
func (d *draft) takeBack(s setting) error {
	whole := true
	for _, key := range []string{"args", "command"} {
		id := s.id() + "." + key
		if _, replaced := d.found[id]; !replaced {
			continue
		}
		d.drops = d.drops || key == "args" && d.entry(s).hasOwnArgs()
		if err := d.restore(append(d.path(s), key), id); err != nil {
			return err
		}
		whole = false
	}
	if !whole {
		return nil
	}
	d.drops = d.drops || !d.isAsWritten(s)
	return d.restore(d.path(s), s.id())
}
