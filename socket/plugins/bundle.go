package plugins

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

//go:embed js/*.js js/dsh-* js/opencode-* nvim nvim-loader.lua emacs/*.el
var sources embed.FS

// releasedSums has the SHA-256 of each source in earlier releases. A release that is
// missing from it costs users only needless copies when they update.
//
//go:embed released.sum
var releasedSums string

// binaryMark is on the one line of a plugin that holds the path of the binary.
const binaryMark = "seekd:binary"

// A bundle is a set of embedded files that are installed in one folder.
type bundle struct {
	dir   string
	files map[string]string // from the name under dir to the name in sources
}

// sourcesIn lists the embedded files in a folder, at any depth.
func sourcesIn(dir string) (names []string) {
	_ = fs.WalkDir(sources, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err // none: the folder is embedded
	})
	return names
}

// script is the bundle of a host's JavaScript plugin: js/HOST.js as index.js, and
// every module that is not named after the other host.
func script(dir, host, otherHost string) bundle {
	b := bundle{dir, map[string]string{"index.js": "js/" + host + ".js"}}
	for _, source := range sourcesIn("js") {
		if name := path.Base(source); path.Ext(name) == ".js" && name != host+".js" && !strings.HasPrefix(name, otherHost) {
			b.files[name] = source
		}
	}
	return b
}

// tree is the bundle that installs a whole embedded folder as the subfolder sub of dir.
func tree(dir, folder, sub string) bundle {
	b := bundle{dir, map[string]string{}}
	for _, source := range sourcesIn(folder) {
		b.files[sub+strings.TrimPrefix(source, folder)] = source
	}
	return b
}

func (b bundle) connect(c *Connection) (Plan, error) {
	return b.plan(func(source []byte) []byte { return withBinary(source, c.binary) })
}

func (b bundle) disconnect() (Plan, error) {
	return b.plan(func([]byte) []byte { return nil })
}

// plan gives each file the contents made from its source, with a copy of any that
// the user has changed.
func (b bundle) plan(contents func(source []byte) []byte) (Plan, error) {
	return planEach(slices.Sorted(maps.Keys(b.files)), func(name string) (Plan, error) {
		source, err := sources.ReadFile(b.files[name])
		if err != nil {
			return nil, err
		}
		plan, err := planOwnFile(b.dir, name, contents(source))
		if len(plan) > 0 && plan[0].Before != nil && !isUnchanged(plan[0].Before) {
			return withCopy(plan)
		}
		return plan, err
	})
}

// isUnchanged reports whether file is one of the sources of this version or of an
// earlier release, with the path of any binary.
func isUnchanged(file []byte) bool {
	generic := withBinary(file, "seekd")
	isCurrent := slices.ContainsFunc(sourcesIn("."), func(name string) bool {
		source, _ := sources.ReadFile(name) // it is embedded
		return bytes.Equal(generic, source)
	})
	return isCurrent || strings.Contains(releasedSums, fmt.Sprintf("%x", sha256.Sum256(generic)))
}

// withBinary writes the path of the binary into the string on a plugin's marked line.
func withBinary(source []byte, binary string) []byte {
	result := []byte{}
	for line := range bytes.Lines(source) {
		first, last := bytes.IndexByte(line, '"'), bytes.LastIndexByte(line, '"')
		if bytes.Contains(line, []byte(binaryMark)) && first < last {
			line = slices.Concat(line[:first], []byte(quote(binary)), line[last+1:])
		}
		result = append(result, line...)
	}
	return result
}

// quote makes a string literal that JSON, JavaScript, Lua, Emacs Lisp and TOML
// all read as s, which has no control characters.
func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}
