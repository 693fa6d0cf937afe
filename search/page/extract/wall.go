package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// wall returns the error for a page that stands in for the real one, or nil. Only a
// short page with no code can be one, since a long page may be about such things.
func (p *page) wall(content *html.Node) error {
	const maxWall, maxShell = 1200, 200
	text := plainText(content)
	if len(text) > maxWall || find(content, func(n *html.Node) bool { return n.Data == "pre" }) != nil {
		return nil
	}
	title, text := strings.ToLower(p.meta["title"]), strings.ToLower(text)
	switch {
	case mentions(title, "just a moment", "attention required", "are you a robot", "robot check", "not a bot", "pardon our interruption", "security checkpoint"),
		mentions(text, "verify you are human", "verifying you are human", "verify that you're not a robot", "checking your browser", "unusual traffic from your", "enable javascript and cookies to continue"):
		return ErrBotWall
	case p.password && mentions(title+text, "log in", "login", "sign in", "password"):
		return ErrLoginWall
	case len(text) < maxShell && p.scripts && (text == "" || strings.HasPrefix(text, "loading") || mentions(text, "enable javascript", "requires javascript")):
		return ErrScriptShell
	case text == "":
		return ErrEmpty
	}
	return nil
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
