package plugins

// A decision is what a host does when its model calls a tool.
type decision string

const (
	allow decision = "allow"
	ask   decision = "ask"
	deny  decision = "deny"
)

// A toolRule is a decision that seekd adds for one tool.
type toolRule struct {
	tool     string
	decision decision
}

// A userRule is the decision that the user has made for a tool, if any.
type userRule struct {
	decision decision
	wide     bool   // the rule matches the tool without naming it
	text     string // the rule and its file, to show to the user
}

// permissions describes a host that has rules for tools.
type permissions struct {
	prefix string // comes before the names of seekd's tools
	// search and fetch are the host's own tools. Without fetch, search opens pages too.
	search, fetch string
	userRule      func(tool string) userRule
}

// rules returns the rules that hand the host's searches to seekd and leave the user's
// own rules in force, and tells c what comes of them.
func (p permissions) rules(c *Connection) []toolRule {
	var rules []toolRule
	// add reports whether the tool will have the decision.
	add := func(tool string, want decision) bool {
		user := p.userRule(tool)
		if user.decision == "" {
			rules = append(rules, toolRule{tool, want})
		} else if user.decision != want {
			c.warn("your rule wins over seekd's: %s", user.text)
		}
		return user.decision == "" || user.decision == want
	}
	search, read := p.userRule(p.prefix+"web_search"), p.userRule(p.prefix+"web_read")
	approved := add(p.prefix+"web_search", allow)
	add(p.prefix+"search_history", allow)
	add(p.prefix+"search_status", allow)
	if approved {
		c.note("seekd's search, history and status tools run without asking.")
	}
	if builtin := p.userRule(p.search); builtin.decision == deny {
		c.searchOffBy = builtin.text
	}
	switch {
	case search.decision == deny:
		c.Obstacle = "web_search is turned off by " + search.text
	case c.searchOffBy != "":
		c.note("Its own search is off, by your rule %s.", c.searchOffBy)
	case c.Obstacle != "" || c.KeepBuiltin || !add(p.search, deny):
		c.note("Its own search stays on.")
	case p.fetch == "":
		c.note("Its own search is off, and so is its way to open pages, which is the same tool; --keep-builtin leaves it on.")
	default:
		c.note("Its own search is off; --keep-builtin leaves it on.")
	}
	if anytxt := p.userRule(p.prefix + "anytxt_search"); anytxt.decision == allow {
		c.warn("AnyTXT's tools, if you set them up, run without asking, by your rule %s", anytxt.text)
	}

	// Reading any URL unasked is a way to send data out, so without Pages, web_read
	// gets no more than the host's own fetch has.
	switch fetch := p.userRule(p.fetch); {
	case c.Pages && c.Obstacle == "":
		if add(p.prefix+"web_read", allow) {
			c.note("web_read reads pages without asking.")
		}
		if p.fetch != "" && read.decision != deny && add(p.fetch, deny) {
			c.note("Its own fetch is off.")
		}
	case read.decision == deny || read.decision != "" && !read.wide:
		c.note("web_read follows your rule %s.", read.text)
	case fetch.decision == deny:
		rules = append(rules, toolRule{p.prefix + "web_read", deny})
		c.note("web_read is off, like its own fetch; --pages approves it.")
	case read.decision == allow && fetch.decision == allow:
		c.note("web_read runs without asking, like its own fetch.")
	default:
		if read.decision == allow {
			rules = append(rules, toolRule{p.prefix + "web_read", ask})
		}
		c.note("web_read asks first; --pages approves it.")
	}
	return rules
}

// checkEnabled reports an entry for seekd that the user has turned off.
func checkEnabled(c *Connection, e entry, path string) {
	if e["enabled"] == false || e["disabled"] == true {
		c.Obstacle = "seekd's entry in " + path + " is turned off"
	}
}
