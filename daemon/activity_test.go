package daemon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"seekd/daemon/internal/testbed"
)

func TestActivityLogMovesWithTheCache(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	w.Want("miss", `{"query": "before"}`)
	w.Set("cache.dir", filepath.Join(w.Dir, "moved"))
	w.Want("miss", `{"query": "after"}`)
	for dir, want := range map[string]string{"cache": "before", "moved": "after"} {
		log, err := os.ReadFile(filepath.Join(w.Dir, dir, "activity", "sent.jsonl"))
		if strings.Count(string(log), `"query"`) != 1 || !strings.Contains(string(log), want) {
			t.Errorf("the log in %s has %s (%v)", dir, log, err)
		}
	}
}
