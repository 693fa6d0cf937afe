package anytxt

import (
	"testing"

	"seekd/search"
	"seekd/search/anytxt/anytxttest"
)

func TestFragments(t *testing.T) {
	const id = "15000000000000000001"
	onBothAPIs(t, func(t *testing.T, s *anytxttest.Server, c *Client) {
		s.Add(doc("a", "uses 1.0.1\x07\nunrelated\nsigned by R&D\nneeds 2.0.0\n"))
		for _, e := range []struct {
			pattern             string
			exact               bool
			fragments, warnings []string
		}{
			{"uses & signed", false, []string{"uses 1.0.1", "signed by R&D"}, nil},
			{"by R&D", true, []string{"signed by R&D"}, nil},
			{"2.0.0", false, []string{"uses 1.0.1", "needs 2.0.0"}, []string{"fragment 1 holds no term of the pattern"}},
			{"1.0.0", false, []string{"uses 1.0.1", "needs 2.0.0"}, []string{
				"these fragments do not hold the pattern: the index takes text such as 1.0.0 and 1.0.1 for the same",
			}},
			{"absent", false, []string{}, nil},
		} {
			fragments, warnings, err := c.Fragments(t.Context(), id, e.pattern, e.exact)
			equal(t, e.pattern, []any{fragments, warnings, err}, []any{e.fragments, e.warnings, nil})
		}

		_, _, err := c.Fragments(t.Context(), "7", "a", false)
		wantError(t, err, search.NotFound, "no file with the fid 7")
		_, _, err = c.Fragments(t.Context(), "a.pdf", "a", false)
		wantError(t, err, search.InvalidRequest, `fid "a.pdf" must be`)
		_, _, err = c.Fragments(t.Context(), id, "a |", false)
		wantError(t, err, search.InvalidRequest, "position 4")
		s.Handle(anytxttest.GetFragmentAll, replyOutput(`{}`))
		_, _, err = c.Fragments(t.Context(), id, "a", false)
		wantError(t, err, search.BadResponse, "unexpected")
	})
}
