package plugins

import (
	"cmp"
	"os"
	"path/filepath"
)

func neovim() Host {
	app := cmp.Or(os.Getenv("NVIM_APPNAME"), "nvim")
	site := filepath.Join(dataHome(), app, "site")
	return Host{
		ID: "nvim", Name: "Neovim", program: "nvim", dir: filepath.Join(configHome(), app),
		Next: "Restart it and try :Seekd QUERY. See :help seekd.",
		parts: []part{
			tree(filepath.Join(site, "pack", "seekd"), "nvim", "start/seekd"),
			bundle{filepath.Join(site, "plugin"), map[string]string{"seekd.lua": "nvim-loader.lua"}},
		},
	}
}
