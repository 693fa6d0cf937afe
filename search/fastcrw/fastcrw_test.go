package fastcrw_test

import (
	"slices"
	"testing"

	"seekd/search"
	"seekd/search/fastcrw"
	"seekd/search/searchtest"
)

func TestSearch(t *testing.T) {
	server := searchtest.NewFastCRW()
	defer server.Close()
	server.RequireKey("right-key")
	config := search.Config{URL: server.URL, Key: "right-key"}
	engine, err := fastcrw.Descriptor().Open(config)
	if err != nil {
		t.Fatal(err)
	}
	q := search.Query{Text: "go bbolt", Limit: 3, Lang: "pt-BR", TBS: search.PastWeek}
	answer, err := engine.Search(t.Context(), q)
	if err != nil || !slices.Equal(answer.Results, searchtest.Rows(q)) || len(answer.Warnings) > 0 {
		t.Errorf("Search = %+v, %v", answer, err)
	}
	if got := server.Queries(); !slices.Equal(got, []search.Query{q}) {
		t.Errorf("the server got %+v", got)
	}
}
