package searx

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"css :has selector":        `css ":has" selector`,
		":en_US  <100 !! js !!x":   `":en_US" "<100" "!!" js "!!x"`,
		`"vim :wq save" :q`:        `"vim (:wq) save" ":q"`,
		"!news go !map":            `!news go "!map"`,
		"!important":               `"!important"`,
		` a  != <T> :: :8080 ? ! `: ` a  != <T> :: :8080 ? ! `,
		`":has" :not(a) "a !b"`:    `":has" :not(a) "a !b"`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}
