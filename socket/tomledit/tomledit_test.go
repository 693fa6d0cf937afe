package tomledit

import "testing"

func TestAddAndDelete(t *testing.T) {
	const table = "[s.a]\nk = \"v\"\nt.u = 2\n"
	for original, want := range map[string]string{
		"":                                 "top = 1\n" + table,
		"# mine\nx = 1 # too\n\n[y]\n":     "# mine\nx = 1 # too\ntop = 1\n\n[y]\n\n" + table,
		"#:schema s\n# y's\n[y]\n":         "#:schema s\ntop = 1\n# y's\n[y]\n\n" + table,
		"# Mine.\n\n# y's\n[y]\n":          "# Mine.\ntop = 1\n\n# y's\n[y]\n\n" + table,
		"x = '''\n[s.a]\n#'''\n":           "x = '''\n[s.a]\n#'''\ntop = 1\n\n" + table,
		"x = [\n[1],\n]\n[[z]]\n[[z]]\n\n": "x = [\n[1],\n]\ntop = 1\n[[z]]\n[[z]]\n\n\n" + table,
		"\uFEFF[s.b]\r\n'=#' = 1":          "\uFEFFtop = 1\r\n[s.b]\r\n'=#' = 1\r\n\r\n[s.a]\r\nk = \"v\"\r\nt.u = 2",
	} {
		d := mustParse(t, original)
		mustSet(t, d, `{"k": "v"}`, "s", "a")
		mustSet(t, d, "2", "s", "a", "t", "u")
		mustSet(t, d, "1", "top")
		if got := string(d.Bytes()); got != want {
			t.Errorf("%q became %q, want %q", original, got, want)
		}
		d = mustParse(t, want)
		d.Delete([]string{"top"})
		d.Delete([]string{"s", "a"})
		if got := string(d.Bytes()); got != original {
			t.Errorf("%q came back as %q", original, got)
		}
	}
}

func TestReplaceKeepsTheRestOfTheLine(t *testing.T) {
	d := mustParse(t, "[ \"a\" ]\n  'b=c'\t=  ['#', # one\n 2]  # mine\n")
	if got := d.Text([]string{"a", "b=c"}); got != "['#', # one\n 2]" {
		t.Errorf("the text is %q", got)
	}
	mustSet(t, d, "3", "a", "b=c")
	if got := string(d.Bytes()); got != "[ \"a\" ]\n  'b=c'\t=  3  # mine\n" {
		t.Errorf("got %q", got)
	}
}

func mustParse(t *testing.T, text string) *Doc {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func mustSet(t *testing.T, d *Doc, text string, path ...string) {
	t.Helper()
	if err := d.Set(path, text); err != nil {
		t.Fatal(err)
	}
}

func TestUnsetKeepsNeighboursAndComments(t *testing.T) {
	for original, want := range map[string]string{
		"a = {k = 1, l = 2}\n":        "a = {l = 2}\n",
		"a = {l = 2, k = [1, 2] }\n":  "a = {l = 2}\n",
		"a = {k = {m = 1}}\n":         "a = {}\n",
		"[a]\n  k = 1 # why\nl = 2\n": "[a]\n# why\nl = 2\n",
	} {
		d := mustParse(t, original)
		d.Unset([]string{"a", "k"})
		if got := string(d.Bytes()); got != want {
			t.Errorf("%q became %q, want %q", original, got, want)
		}
	}
}
