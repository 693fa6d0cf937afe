package jsonc

import "testing"

// FuzzEdit checks that a member can be put in any file and taken out again.
func FuzzEdit(f *testing.F) {
	f.Add("\ufeff{\r\n\t\"a\": [1, /* b */], // c\r\n}")
	f.Add("// nothing")
	f.Fuzz(func(t *testing.T, text string) {
		path := []string{"seekd"}
		d, err := Parse([]byte(text))
		if err != nil || d.Text(path) != "" {
			return
		}
		other := d.Text([]string{"a"})
		if err := d.Set(path, "true"); err != nil {
			t.Fatal(err)
		}
		if d = parse(t, string(d.Bytes())); d.Value(path) != true {
			t.Fatalf("it was not set: %q", d.Bytes())
		}
		d.Delete(path)
		if d = parse(t, string(d.Bytes())); d.Text(path) != "" || d.Text([]string{"a"}) != other {
			t.Errorf("left %q", d.Bytes())
		}
	})
}
