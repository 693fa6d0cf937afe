package lookup_test

import (
	"slices"
	"testing"
	"time"

	"seekd/daemon/internal/testbed"
)

func TestSimilarAnswersAndSaysSo(t *testing.T) {
	t.Parallel()
	w := testbed.New(t)
	first := w.Want("miss", `{"query": "How to convert JSON to YAML in Python?"}`).Reply
	w.Move(time.Hour) // longer than a thin answer lasts, which the cut one must not be taken for
	got := w.Want("similar", `{"query": "python convert json to yaml", "limit": 2, "similar": true}`).Reply
	if got.Cache.Query != "How to convert JSON to YAML in Python?" || got.Cache.AgeSeconds < 3600 ||
		!slices.Equal(got.Data.Results, first.Data.Results[:2]) {
		t.Errorf("got %+v", got)
	}
	w.WantCalls(1)
	// The borrowed answer was not stored as this query's, and its own comes first.
	w.Want("miss", `{"query": "python convert json to yaml", "limit": 2}`)
	w.Want("hit", `{"query": "python convert json to yaml", "limit": 2, "similar": true}`)
}

func TestWhenSimilarAnswers(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		fields string
		wait   time.Duration
		want   string
	}{
		{``, 23 * time.Hour, "similar"},
		{``, 25 * time.Hour, "miss"},
		{`, "similar": false`, 0, "miss"},
		{`, "maxAge": 60`, time.Hour, "miss"},
		{`, "limit": 9`, 0, "miss"},
		{`, "lang": "de"`, 0, "miss"},
		{`, "tbs": "qdr:y"`, 0, "miss"},
		{`, "engine": "private"`, 0, "miss"},
		{`, "cache": "refresh"`, 0, "miss"},
		{`, "cache": "bypass"`, 0, "bypass"},
		{`, "cache": "only"`, 0, "similar"},
		{`, "cache": "only"`, 25 * time.Hour, "not_cached"},
	} {
		w := testbed.New(t, "SEEKD_SIMILAR=true")
		w.Want("miss", `{"query": "k8s liveness probe"}`)
		w.Move(tt.wait)
		w.Want(tt.want, `{"query": "Kubernetes liveness probe"`+tt.fields+`}`)
	}
}
