package plugins

import (
	"bytes"
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

//go:embed js/*.js js/dsh-* js/opencode-* nvim nvim-loader.lua emacs/*.el
var sources embed.FS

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

func (b bundle) connect(binary string) (Plan, error) {
	return b.plan(func(source []byte) []byte { return stamp(source, binary) })
}

func (b bundle) disconnect() (Plan, error) {
	return b.plan(func([]byte) []byte { return nil })
}

func (b bundle) plan(contents func(source []byte) []byte) (Plan, error) {
	var plan Plan
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		source, err := sources.ReadFile(b.files[name])
		if err != nil {
			return nil, err
		}
		changes, err := own(b.dir, name, contents(source))
		if len(changes) > 0 && changes[0].Before != nil && !isStamped(changes[0].Before, source) {
			changes, err = withCopy(changes, changes[0].Path, changes[0].Before)
		}
		if err != nil {
			return nil, err
		}
		plan = append(plan, changes...)
	}
	return plan, nil
}

// isStamped reports whether file is source, with the path of any binary.
func isStamped(file, source []byte) bool {
	return slices.EqualFunc(slices.Collect(bytes.Lines(file)), slices.Collect(bytes.Lines(source)), func(got, want []byte) bool {
		before, after, _ := bytes.Cut(want, []byte(`"seekd"`))
		return bytes.Equal(got, want) ||
			bytes.Contains(want, []byte(binaryMark)) && bytes.HasPrefix(got, before) && bytes.HasSuffix(got, after)
	})
}

// stamp writes the path of the binary into a plugin's source.
func stamp(source []byte, binary string) []byte {
	stamped := make([]byte, 0, len(source)+len(binary))
	for line := range bytes.Lines(source) {
		if bytes.Contains(line, []byte(binaryMark)) {
			line = bytes.Replace(line, []byte(`"seekd"`), []byte(quote(binary)), 1)
		}
		stamped = append(stamped, line...)
	}
	return stamped
}

// quote makes a string literal that JSON, JavaScript, Lua, Emacs Lisp and TOML
// all read as s, which has no control characters.
func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}
