package plugins

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestConnectUpdateDisconnect(t *testing.T) {
	// Codex and DeepSeek Harness need their own programs; the end-to-end tests have them.
	for _, id := range []string{"opencode", "nvim", "emacs", "claude", "gemini", "cursor", "vscode", "zed"} {
		t.Run(id, func(t *testing.T) {
			scratchHome(t)
			if s := status(id, binary); s.Installed || s.Connected || s.Outdated {
				t.Errorf("at first: %+v", s)
			}
			connect(t, id, "/old/seekd")
			if s := status(id, "/old/seekd"); !s.Connected || s.Outdated {
				t.Errorf("once connected: %+v", s)
			}
			if s := status(id, binary); !s.Outdated {
				t.Errorf("with the binary moved: %+v", s)
			}

			connect(t, id, binary)
			var all strings.Builder
			for _, path := range filesAtHome(t) {
				all.WriteString(load(t, path))
			}
			if strings.Count(all.String(), `"`+binary+`"`) != 1 || strings.Contains(all.String(), "/old/") {
				t.Error("after an update, the new path should stand once and the old one nowhere")
			}

			disconnect(t, id)
			if left := filesAtHome(t); len(left) > 0 || status(id, binary).Connected {
				t.Errorf("disconnecting left %q", left)
			}
		})
	}
}

func TestAnotherVersionsPluginIsOutdated(t *testing.T) {
	scratchHome(t)
	connect(t, "opencode", binary)
	save(t, home(".config/opencode/seekd/index.js"), "// older")
	if s := status("opencode", binary); !s.Connected || !s.Outdated {
		t.Errorf("got %+v", s)
	}
}

func TestThePathStaysText(t *testing.T) {
	const odd = `/home/zoë "q" \n $HOME/seekd`
	var back string
	must(t, json.Unmarshal([]byte(quote(odd)), &back))
	if back != odd {
		t.Errorf("quoted, it reads as %q", back)
	}
	scratchHome(t)
	for _, bad := range []string{"seekd", "/a\nb/seekd", "/a\xffb/seekd"} {
		_, err := host(t, "nvim").Connect(bad)
		wantError(t, err, "cannot be written")
	}
}

func TestUnknownHost(t *testing.T) {
	_, err := Find("vim")
	wantError(t, err, `"vim"`, "opencode, dsh, nvim, emacs, claude, codex, gemini, cursor, vscode, zed")
}

func TestVariablesMoveTheFiles(t *testing.T) {
	for _, tt := range []struct{ id, variable, value, file string }{
		{"opencode", "OPENCODE_CONFIG_DIR", "~/x", "x/opencode.json"},
		{"zed", "XDG_CONFIG_HOME", "~/x", "x/zed/settings.json"},
		{"nvim", "NVIM_APPNAME", "x", ".local/share/x/site/pack/seekd/start/seekd/doc/tags"},
		{"claude", "CLAUDE_CONFIG_DIR", "~/x", "x/.claude.json"},
	} {
		scratchHome(t)
		t.Setenv(tt.variable, tt.value)
		connect(t, tt.id, binary)
		if !exists(home(tt.file)) {
			t.Errorf("with %s, %s was not written: %q", tt.variable, tt.file, filesAtHome(t))
		}
	}
}

func TestHostsOwnCommands(t *testing.T) {
	editsUsersFile := func(c Change) bool { return c.Path != "" && !c.Own }
	for id, want := range map[string]string{
		"claude": "claude mcp add --scope user seekd -- " + binary + " mcp",
		"gemini": "gemini mcp add --scope user seekd " + binary + " mcp",
		"codex":  "codex mcp add seekd -- " + binary + " mcp",
	} {
		scratchHome(t)
		putOnPath(t, id)
		plan, err := host(t, id).Connect(binary)
		if err != nil || slices.ContainsFunc(plan, editsUsersFile) || commands(plan) != want {
			t.Errorf("%s: got %q, %v", id, commands(plan), err)
		}
	}
}

func TestGeminiIsNotRunOnAFileThatExists(t *testing.T) {
	scratchHome(t)
	putOnPath(t, "gemini")
	save(t, home(".gemini/kept.json"), "{}")
	must(t, os.Symlink("kept.json", home(".gemini/settings.json")))
	connect(t, "gemini", binary)
	if !strings.Contains(load(t, home(".gemini/kept.json")), binary) {
		t.Error("the file behind the link was not edited")
	}
}

func TestAReadOnlyFileIsNotGivenToItsHost(t *testing.T) {
	for id, file := range map[string]string{"codex": ".codex/config.toml", "claude": ".claude.json", "gemini": ".gemini/settings.json"} {
		scratchHome(t)
		putOnPath(t, id)
		save(t, home(file), "")
		must(t, os.Chmod(home(file), 0o444))
		_, err := host(t, id).Connect(binary)
		wantError(t, err, home(file), "read-only")
	}
}

func TestCodexIsLeftAlone(t *testing.T) {
	const table, command, args = "[mcp_servers.seekd]\n", `command = "` + binary + `"`, "\nargs = [\"mcp\"]"
	for _, tt := range []struct{ text, cause, lines string }{
		{"model = \n", "line 1", command + args},
		{table + "command = '/old/seekd'\nargs = ['mcp']\nenv = {A = 'b'}\n", "keep its other lines", command},
		{table + "command = 'docker'\nargs = ['exec', 'seekd', 'mcp']\n", "would drop", command + args},
		{table + "command = 'seekd mcp'\n", "would drop", command + args},
		{table + "url = 'http://127.0.0.1:1'\n", "in place of all its lines", command + args},
	} {
		scratchHome(t)
		putOnPath(t, "codex")
		save(t, home(".codex/config.toml"), tt.text)
		_, err := host(t, "codex").Connect(binary)
		wantError(t, err, home(".codex/config.toml"), tt.cause)
		file, ok := errors.AsType[*FileError](err)
		if !ok {
			t.Fatal(err)
		}
		_, lines, _ := strings.Cut(file.Snippet, "\n")
		if lines != tt.lines || strings.Contains(file.Snippet, table) == strings.Contains(tt.text, table) {
			t.Errorf("for\n%sthe snippet is\n%s", tt.text, file.Snippet)
		}
	}
}

func TestEveryProfileOfDeepSeekHarness(t *testing.T) {
	scratchHome(t)
	_, err := host(t, "dsh").Connect(binary)
	wantError(t, err, "dsh is not on PATH")

	putOnPath(t, "dsh", "pnpm")
	save(t, home(".dsh/profiles/mine/package.json"), "{}")
	save(t, home(".dsh/profiles/.seekd/package.json"), "{}")
	save(t, home(".dsh/profiles/web/package.json"), `{"dsh": {"profile": {"bundles": ["dsh-seekd"]}}}`)
	plan, err := host(t, "dsh").Connect(binary)
	must(t, err)
	var profiles []string
	for line := range strings.Lines(commands(plan)) {
		profiles = append(profiles, strings.Fields(line)[3])
	}
	if got := strings.Join(profiles, " "); got != "headless mine" {
		t.Errorf("the bundle is added to %q", got)
	}
	plan, err = host(t, "dsh").Disconnect()
	if want := "dsh plugin --profile web remove dsh-seekd"; err != nil || commands(plan) != want {
		t.Errorf("got %q, %v; want %q", commands(plan), err, want)
	}
}
