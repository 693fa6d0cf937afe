package term

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWrapCountsColumns(t *testing.T) {
	w := Writer{Width: 12}
	for text, want := range map[string]string{
		"one two three four": "one two\n  three four",
		"日本語の検索結果":           "日本語の検\n  索結果",
	} {
		if got := w.Wrap(text, 2); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTable(t *testing.T) {
	var out strings.Builder
	table := (&Writer{Writer: &out}).Table()
	table.Add("a", "1")
	table.Add("日本", "")
	table.Flush()
	if want := "a     1\n日本\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestTableKeepsItsStylesAndWidths(t *testing.T) {
	var out strings.Builder
	table := (&Writer{Writer: &out, Color: true}).Table("NAME", "N")
	table.Flush()
	table.Add("a", "1").Paint(Red, 1)
	table.Flush()
	if want := "\x1b[1mNAME\x1b[0m  \x1b[1mN\x1b[0m\na     \x1b[31m1\x1b[0m\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestProgressShowsOnlyOnATerminalAndWhenSlow(t *testing.T) {
	for _, test := range []struct {
		terminal bool
		takes    time.Duration
		shown    bool
	}{{true, time.Second, true}, {true, 100 * time.Millisecond, false}, {false, time.Second, false}} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			p := (&Writer{Writer: &out, Terminal: test.terminal, Width: 80}).Progress("working")
			p.Set(1, 4)
			time.Sleep(test.takes)
			p.Stop()
			if got := out.String(); test.shown != strings.HasSuffix(got, " 25%"+eraseLine) || !test.shown && got != "" {
				t.Errorf("%+v: %q", test, got)
			}
		})
	}
}
