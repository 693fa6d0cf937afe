package extract

import (
	"fmt"
	"strings"
	"testing"
)

// TestChoiceOfContent checks what is kept of pages whose markup misleads.
func TestChoiceOfContent(t *testing.T) {
	const sentence = "The harbour publishes tide tables every morning, and the pilots plan each crossing by them. "
	// times repeats a template, with each # replaced by a count.
	times := func(count int, template string) (all string) {
		for i := range count {
			all += strings.ReplaceAll(template, "#", fmt.Sprint(i))
		}
		return all
	}
	article := "<h1>Tides</h1>" + times(20, "<p># "+sentence+"</p>")
	introduction := "<h1>Tides</h1>" + times(4, "<p># "+sentence+"</p>")
	cards := times(12, "<article><h2><a href=/#>Item #</a></h2></article>")
	thread := func(extra string) string {
		return "<title>Tides - Harbour Forum</title><main><h1>Tides</h1>" + times(3, `<div><a class=bigusername href=/member/#>user#</a>
			<div><div id=post_message_#># `+sentence+extra+`</div><a href=/member/9>admirer</a> likes this</div></div>`) + "</main>"
	}
	for _, c := range []struct{ name, source, want, unwanted string }{
		{"main in a wrapper named for the sidebar", "<div>" + introduction + "</div><div class=content-sidebar-wrap><main>" + cards + "</main></div><nav>Home</nav>", "Item 11", "Home"},
		{"listing in a wrapper named for its pager", "<main>" + introduction + "<div class=pagination>" + cards + "</div></main><nav>Home</nav>", "Item 11", "Home"},
		{"listing above the headline", "<main><div>" + times(40, "<p><a href=/#>A weighted chess set in boxwood, number #</a>") + "</div>" + article + "</main><nav>Home</nav>", "number 39", "Home"},
		{"long archive", article + "<aside>" + times(400, "<a href=/#>An older article about the harbour, number #</a>") + "</aside>", "19 The", "older"},
		{"hidden page beside hidden notices", "<div hidden>" + article + "</div>" + times(5, "<div hidden>Notice. "+sentence+"</div>"), "19 The", "Notice"},
		{"dialog with a headline", "<div role=dialog><h1>Cookies</h1></div>" + article, "# Tides", "Cookies"},
		{"posts known by their ids", thread(""), "**user2**\n\n2 The", "admirer"},
		{"sidebar marked up like a post", "<div><a href=/member/8>moderator</a><div id=post_message_8>Rules. " + sentence + "</div></div>" + thread(""), "**user0**", "Rules"},
		{"preview of a link", thread("<aside class=onebox><h3><a href=/x>Charts</a></h3><p>Buy them here.</aside>"), "[Charts](https://example.org/x)", "Buy"},
		{"control above code", thread(`<p>Code: <a href="&num;">Select all</a></p><pre>x</pre>`), "```\nx", "Select"},
	} {
		got := mustExtract(t, c.source).Markdown
		if !strings.Contains(got, c.want) || strings.Contains(got, c.unwanted) {
			t.Errorf("%s: want %q without %q, got:\n%.600s", c.name, c.want, c.unwanted, got)
		}
	}
}
