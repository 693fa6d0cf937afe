package plugins

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
)

// withCopy makes a plan begin by copying a file from which it may drop the user's
// text. A copy is named by its contents, so none replaces another.
func withCopy(plan Plan, path string, contents []byte) (Plan, error) {
	if len(plan) == 0 {
		return nil, nil
	}
	sum := sha256.Sum256(contents)
	kept, err := planOwnFile(filepath.Join(dataHome(), "seekd", "copies"), fmt.Sprintf("%x-%s", sum[:6], filepath.Base(path)), contents)
	for i := range kept {
		kept[i].CopyOf = path
	}
	return append(kept, plan...), err
}
