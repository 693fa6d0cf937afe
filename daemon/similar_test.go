package daemon

import (
	"slices"
	"testing"
	"time"
)

func TestSimilarAnswersAndSaysSo(t *testing.T) {
	w := newWorld(t)
	first := w.want("miss", `{"query": "How to convert JSON to YAML in Python?"}`).Reply
	w.move(time.Hour) // longer than a thin answer lasts, which the cut one must not be taken for
	got := w.want("similar", `{"query": "python convert json to yaml", "limit": 2, "similar": true}`).Reply
	if got.Cache.Query != "How to convert JSON to YAML in Python?" || got.Cache.AgeSeconds < 3600 ||
		!slices.Equal(got.Data.Results, first.Data.Results[:2]) {
		t.Errorf("got %+v", got)
	}
	w.wantCalls(1)
	// The borrowed answer was not stored as this query's, and its own comes first.
	w.want("miss", `{"query": "python convert json to yaml", "limit": 2}`)
	w.want("hit", `{"query": "python convert json to yaml", "limit": 2, "similar": true}`)
}

func TestWhenSimilarAnswers(t *testing.T) {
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
		w := newWorld(t, "SEEKD_SIMILAR=true")
		w.want("miss", `{"query": "k8s liveness probe"}`)
		w.move(tt.wait)
		w.want(tt.want, `{"query": "Kubernetes liveness probe"`+tt.fields+`}`)
	}
}
