// Package extraction scores how well a reader turns pages into Markdown, against each
// page's known text and structure. docs/dev/reading.md has the method.
package extraction

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// A Report has the scores of seekd and of fastCRW, in that order, for each group of pages.
type Report map[string]*[2]scores

// Add scores the Markdown that reader 0 or 1 made of a page, in so many seconds of CPU time.
func (r Report) Add(p Page, reader int, markdown string, seconds float64) {
	result := score(p, markdown)
	result.seconds = seconds
	for _, group := range p.groups {
		if r[group] == nil {
			r[group] = new([2]scores)
		}
		r[group][reader].add(result)
	}
}

// Print writes the report as a table.
func (r Report) Print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "seekd / fastCRW\tpages\tword F1\tcode %\theadings %\trows %\tpages per CPU second")
	for _, group := range slices.Sorted(maps.Keys(r)) {
		ours, theirs := r[group][0], r[group][1]
		percents := func(a, b mean) string {
			if a.count == 0 {
				return "-"
			}
			return fmt.Sprintf("%.1f / %.1f of %d", 100*a.value(), 100*b.value(), a.count)
		}
		f1 := "-"
		if ours.f1.count > 0 {
			f1 = fmt.Sprintf("%.3f / %.3f", ours.f1.value(), theirs.f1.value())
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%.0f / %.0f = %.1f\n", group, ours.pages, f1,
			percents(ours.code, theirs.code), percents(ours.headings, theirs.headings), percents(ours.rows, theirs.rows),
			float64(ours.pages)/ours.seconds, float64(theirs.pages)/theirs.seconds, theirs.seconds/ours.seconds)
	}
	return table.Flush()
}
