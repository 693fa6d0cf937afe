//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"seekd/cmd/internal/rig"
)

func TestConnectThroughTheHostsCommand(t *testing.T) {
	for _, tt := range []struct{ host, file, text, kept, listed string }{
		{"claude", ".claude.json", `{"mine": 1}`, `"mine": 1`, ""},
		{"codex", ".codex/config.toml", "# mine\nmodel = \"m\"\n", "# mine\nmodel = \"m\"\n", "enabled"},
		{"gemini", ".gemini/settings.json", "", "", "Connected"}, // only to make the file
	} {
		t.Run(tt.host, func(t *testing.T) {
			home := rig.NewHome(t, "GEMINI_CLI_TRUST_WORKSPACE=true", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
			loopbackOnly(home)
			if tt.text != "" {
				writeAtHome(t, home, tt.file, tt.text)
			}
			list := func() string {
				r := runAtHome(t, home, tt.host, "mcp", "list")
				return r.Stdout + r.Stderr
			}

			wantText(t, "connecting", home.Must("connect", tt.host), "Ran "+tt.host+" mcp add")
			wantText(t, "the host's list", list(), rig.Binary(t), tt.listed)
			wantText(t, "connecting again", home.Must("connect", tt.host), "up to date")

			writeAtHome(t, home, tt.file, strings.Replace(readAtHome(t, home, tt.file), rig.Binary(t), "/old/seekd", 1))
			wantText(t, "the table", home.Must("connect"), "outdated: run seekd connect "+tt.host)
			home.Must("connect", tt.host)
			wantText(t, "the host's list after an update", list(), rig.Binary(t))

			if out := home.Must("disconnect", tt.host); tt.text != "" {
				wantText(t, "disconnecting", out, "Ran "+tt.host+" mcp remove")
			}
			data, _ := os.ReadFile(filepath.Join(home.Dir, tt.file)) // it is gone if seekd made it
			if text := string(data); strings.Contains(text, rig.Binary(t)) || !strings.Contains(text, tt.kept) {
				t.Errorf("disconnected, the file is\n%s", text)
			}
		})
	}
}

// A host that wrote its file anew from what it had loaded would put keys in it, or
// let others read those that are there.
func TestConnectingExposesNoKey(t *testing.T) {
	const servers = `{"mcpServers": {"other": {"command": "true", "env": {"A": "$TOKEN", "B": "${TOKEN}"}}}}`
	for _, tt := range []struct{ host, file, text string }{
		{"claude", ".claude.json", servers},
		{"gemini", ".gemini/settings.json", servers},
		{"codex", ".codex/config.toml", "[mcp_servers.other]\ncommand = 'true'\nenv = {A = '$TOKEN', B = '${TOKEN}'}\n"},
	} {
		t.Run(tt.host, func(t *testing.T) {
			home := rig.NewHome(t, "TOKEN=hunter2", "GEMINI_CLI_TRUST_WORKSPACE=true", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
			loopbackOnly(home)
			writeAtHome(t, home, tt.file, tt.text)
			path := filepath.Join(home.Dir, tt.file)
			if err := os.Chmod(path, 0o600); err != nil {
				t.Fatal(err)
			}
			for _, command := range []string{"connect", "disconnect"} {
				if out := home.Must(command, tt.host); strings.Contains(out, "Kept") {
					t.Errorf("there was nothing to keep:\n%s", out)
				}
				wantText(t, "after "+command+", the file", readAtHome(t, home, tt.file), "$TOKEN", "${TOKEN}")
				if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
					t.Errorf("after %s, the file is %v (%v)", command, info, err)
				}
			}
		})
	}
}

// The path of the binary is written into Lua, Lisp and JavaScript, and must come out as it went in.
func TestConnectWithAnOddPath(t *testing.T) {
	o := newOpencode(t, "v2")
	link := filepath.Join(o.Dir, `zoë's "bin" \n $(x) ${y}`, "seekd")
	writeAtHome(t, o.Home, filepath.Join(filepath.Base(filepath.Dir(link)), "keep"), "")
	if err := os.Symlink(rig.Binary(t), link); err != nil {
		t.Fatal(err)
	}
	for _, host := range []string{"opencode", "nvim", "emacs"} {
		if r := runAtHome(t, o.Home, link, "connect", host); r.Status != 0 {
			t.Fatal(r.Stderr)
		}
	}
	wantText(t, "the plugin", readAtHome(t, o.Home, ".config/opencode/seekd/client.js"), "zoë")
	wantText(t, "opencode's result", o.call("websearch", `{"query": "x"}`), "Result 1 for x")
	nvim := runAtHome(t, o.Home, "nvim", "--headless", "-n", "-c", `lua io.write(require("seekd.client").binary)`, "-c", "quit")
	emacs := runAtHome(t, o.Home, "emacs", "--batch", "--load", ".emacs.d/init.el", "--eval", "(progn (require 'seekd) (princ seekd-program))")
	if nvim.Stdout != link || emacs.Stdout != link {
		t.Errorf("Neovim has %+v and Emacs %+v, want %s", nvim, emacs, link)
	}
}

func TestConnectNeovimWithAPluginManager(t *testing.T) {
	home := scriptedHome(t, "nvim")
	writeAtHome(t, home, ".config/nvim/init.lua", "vim.go.packpath = vim.env.VIMRUNTIME") // as lazy.nvim does
	r := runAtHome(t, home, "nvim", "--headless", "-n", "-c", `lua io.write(vim.fn.exists(":Seekd"), type(require("seekd").search))`, "-c", "quit")
	if r.Stdout != "2function" {
		t.Errorf("the plugin is not loaded: %+v", r)
	}
}

func TestConnectEmacsReadsTheInitFile(t *testing.T) {
	home := rig.NewHome(t)
	writeAtHome(t, home, ".emacs", "(setq open ?() ; (\n")
	home.Must("connect", "emacs")

	const broken = "(setq a \"b)\n"
	writeAtHome(t, home, ".emacs", broken)
	wantText(t, "the error", home.Run("connect", "emacs").Stderr, ".emacs was left alone", "(autoload 'seekd-search")
	if got := readAtHome(t, home, ".emacs"); got != broken {
		t.Errorf("the file is now %q", got)
	}
}
