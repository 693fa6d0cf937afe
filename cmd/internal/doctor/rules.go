package doctor

import (
	"fmt"

	"seekd/daemon/config"
)

// checkBudgets reports the limits that are used up, and suggests one for each paid key that has none.
func (d *doctor) checkBudgets() {
	if d.status != nil {
		for _, e := range d.status.Engines {
			for _, b := range e.Budgets {
				status, fix := Passed, ""
				if b.Used >= b.Limit {
					status, fix = Warned, "wait until "+b.ResetsAt.Format("2006-01-02 15:04")+", or raise the limit: "+d.command("seekd config edit")
				}
				d.add("budget", status, fmt.Sprintf("%s has had %d of its %d calls a %s", e.ID, b.Used, b.Limit, b.Period), fix)
			}
		}
	}
	if d.settings == nil || d.remote() {
		return
	}
	for _, e := range d.settings.Engines {
		if id := e.Descriptor.ID; e.Descriptor.PaidKey && d.settings.Config(e).Key != "" && d.allowed(e) && !hasLimit(e) {
			d.add("budget", Warned, id+" has a paid key and no limit, so an agent in a loop can spend all its credit",
				d.command("seekd config set "+id+".monthly_limit 1000"))
		}
	}
}

func hasLimit(e *config.Engine) bool { return e.DailyLimit != nil || e.MonthlyLimit != nil }
