package socket

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhoseSocketIsTrusted(t *testing.T) {
	stranger := os.Geteuid() + 1
	shared := t.TempDir()
	if err := os.Chmod(shared, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		uid     int
		dir     string
		trusted bool
	}{
		{os.Geteuid(), shared, true},
		{0, shared, true},
		{stranger, shared, false},
		{stranger, "/usr", true}, // only root can have put it there
	} {
		if trusted(test.uid, filepath.Join(test.dir, fileName)) != test.trusted {
			t.Errorf("%+v", test)
		}
	}
}
