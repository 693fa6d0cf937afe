package main

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"seekd/cmd/internal/term"
	"seekd/search"
	"seekd/socket"
)

// listedClients is how many clients and projects seekd stats lists; --json has all.
const listedClients = 20

// printActivitySums prints who made the calls, and each engine's calls on the charted days.
func (a *app) printActivitySums(sums socket.ActivitySums) {
	clients := [][]string{{"CLIENT", "SEARCHES", "READS", "SENT", "COST"}}
	for _, use := range sums.Clients[:min(len(sums.Clients), listedClients)] {
		clients = append(clients, []string{
			describeOrigin(use.Client, use.Project), humanize.Comma(use.Searches), humanize.Comma(use.Reads), humanize.Comma(use.Calls), describeCost(use.Cost),
		})
	}
	a.printCostTable(clients)
	if more := len(sums.Clients) - listedClients; more > 0 {
		a.out.Printf("and %s; --json lists all\n", english.Plural(more, "other", ""))
	}

	days := [][]string{{"DATE", "ENGINE", "CALLS", "COST"}}
	for _, day := range sums.EngineDays {
		days = append(days, []string{day.Date, search.Plain(day.Engine), humanize.Comma(day.Calls), describeCost(day.Cost)})
	}
	a.printCostTable(days)
}

// printCostTable prints nothing for a heading alone, and drops the last column if it is empty.
func (a *app) printCostTable(rows [][]string) {
	if len(rows) == 1 {
		return
	}
	last := len(rows[0]) - 1
	if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[last] != "" }) {
		rows[0][last] = ""
	}
	a.out.Printf("\n")
	a.out.Table(rows, a.boldHeading)
}

func (a *app) boldHeading(row, _ int, cell string) string {
	if row == 0 {
		return a.out.Paint(term.Bold, cell)
	}
	return cell
}

func describeCost(cost search.Cost) string {
	var parts []string
	if cost.Dollars > 0 {
		parts = append(parts, "$"+humanize.FormatFloat("#,###.###", cost.Dollars))
	}
	if cost.Credits == 1 {
		parts = append(parts, "1 credit")
	} else if cost.Credits > 0 {
		parts = append(parts, humanize.CommafWithDigits(cost.Credits, 2)+" credits")
	}
	return strings.Join(parts, " and ")
}
