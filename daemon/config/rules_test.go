package config_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestListsAsPeopleWriteThem(t *testing.T) {
	want := []string{"Acme, Inc.", "me:x@corp"}
	for _, test := range []struct{ config, variable, set string }{
		{config: "block_words = [\n 'Acme, Inc.', # ours\n 'me:x@corp', '']"},
		{variable: `SEEKD_BLOCK_WORDS="Acme, Inc.", me:x@corp,`},
		{set: `"Acme, Inc.",me:x@corp`},
		{config: "block_words = ['old']", set: `["Acme, Inc.", 'me:x@corp']`},
	} {
		h := newHome(t, test.config, "")
		if test.set != "" {
			must(h.source().Set("block_words", test.set))(t)
			if got := h.read(h.paths.Config); strings.TrimSpace(got) != `block_words = ["Acme, Inc.", "me:x@corp"]` {
				t.Errorf("saved as %q", got)
			}
		}
		if diff := cmp.Diff(want, h.load(test.variable).BlockWords); diff != "" {
			t.Errorf("%+v: %s", test, diff)
		}
	}
}

func TestHostsAreCanonical(t *testing.T) {
	s := newHome(t, "", "").load("SEEKD_BLOCK_SITES=*.A.com, https://b.org/,bücher.de.,a.com", "SEEKD_READ_ALLOW_PRIVATE=10.1.2.3/8,[::1],Wiki")
	want := [][]string{{"a.com", "b.org", "xn--bcher-kva.de"}, {"10.0.0.0/8", "::1", "wiki"}}
	if diff := cmp.Diff(want, [][]string{s.BlockSites, s.Read.AllowPrivate}); diff != "" {
		t.Error(diff)
	}
	for _, bad := range []string{"SEEKD_BLOCK_SITES=a.com/path", "SEEKD_BLOCK_SITES=a.com b.com", "SEEKD_READ_ALLOW_PRIVATE=10.0.0.0/40", "SEEKD_ENGINES=google"} {
		if _, err := newHome(t, "", "").source(bad).Load(); err == nil {
			t.Errorf("%s was taken", bad)
		}
	}
}

func TestBudgetsAndSetUp(t *testing.T) {
	s := newHome(t, "tavily.daily_limit = 0\nbrave.rate = 2", "").load("TAVILY_API_KEY=k")
	tavily, brave := s.Engines[1], s.Engines[2]
	if tavily.DailyLimit == nil || *tavily.DailyLimit != 0 || tavily.MonthlyLimit != nil || !tavily.SetUp || brave.SetUp {
		t.Errorf("%+v\n%+v", tavily, brave)
	}
}
