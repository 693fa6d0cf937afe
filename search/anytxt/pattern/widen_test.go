package pattern

import (
	"cmp"
	"math/rand/v2"
	"testing"
)

func TestWidened(t *testing.T) {
	for source, want := range map[string]string{
		`a !1.0.0`:                  `a`,
		`a & (b | c) !draft !max_x`: `(a & ((b | c) !draft))`,
		`a !(b & c)`:                `a`,
		`"x y" !v2`:                 `"x y"`,
		`a (b | !v2)`:               `a`,
		`a & "Version: 1.0.0."`:     `(a & (Version 1.0.0))`,
		`a "R&D (!)" "->"`:          `(a (R D))`,

		// These are sent as they are.
		`a & (b | c) !draft`: "",
		`"a" & "b c"`:        "",
		`"Version: 1.0.0"`:   "",
		`a | !1.0.0`:         "",
	} {
		p := mustParse(t, source)
		if wider := p.Widened(); wider.String() != cmp.Or(want, source) || (wider == p) != (want == "") {
			t.Errorf("%s widened is %q, want %q", source, wider, want)
		}
	}
}

func TestWideningLosesNoMatch(t *testing.T) {
	r, compared := rand.New(rand.NewPCG(4, 4)), 0
	for range 3000 {
		e, s := randomExpression(r, 3), randomSample(r)
		p := mustParse(t, e.source)
		wider := p.Widened()
		if wider == p || !p.Match(s.text, r.IntN(25)).OK {
			continue
		}
		if compared++; !wider.Match(s.text, 0).OK {
			t.Fatalf("%s matches %q, but %s does not", e.source, s.text, wider)
		}
	}
	if compared < 100 {
		t.Errorf("only %d patterns were compared", compared)
	}
}
