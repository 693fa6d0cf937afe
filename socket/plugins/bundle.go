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

// script is the bundle of a host's JavaScript plugin: js/HOST.js as index.js, and
// every module that is not named after the other host.
func script(dir, host, otherHost string) bundle {
	b := bundle{dir, map[string]string{"index.js": "js/" + host + ".js"}}
	modules, _ := fs.Glob(sources, "js/*.js") // the pattern is valid
	for _, module := range modules {
		if name := path.Base(module); name != host+".js" && !strings.HasPrefix(name, otherHost) {
			b.files[name] = module
		}
	}
	return b
}

// tree is the bundle that installs a whole embedded folder as the subfolder sub of dir.
func tree(dir, source, sub string) bundle {
	b := bundle{dir, map[string]string{}}
	_ = fs.WalkDir(sources, source, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			b.files[sub+strings.TrimPrefix(name, source)] = name
		}
		return err // none: the folder is embedded
	})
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
	var plan Plan
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		source, err := sources.ReadFile(b.files[name])
		if err != nil {
			return nil, err
		}
		changes, err := planOwnFile(b.dir, name, contents(source))
		if len(changes) > 0 && changes[0].Before != nil && !isUnchanged(changes[0].Before) {
			changes, err = withCopy(changes, changes[0].Path, changes[0].Before)
		}
		if err != nil {
			return nil, err
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// isUnchanged reports whether file is one of the sources of this version or of an
// earlier release, with the path of any binary.
func isUnchanged(file []byte) bool {
	generic := withBinary(file, "seekd")
	found := strings.Contains(releasedSums, fmt.Sprintf("%x", sha256.Sum256(generic)))
	_ = fs.WalkDir(sources, ".", func(name string, _ fs.DirEntry, err error) error {
		source, _ := sources.ReadFile(name) // nil for a folder
		found = found || source != nil && bytes.Equal(generic, source)
		return err // none: the folder is embedded
	})
	return found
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
