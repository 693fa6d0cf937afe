// Extraction scores how well seekd and fastCRW's crw-mcp turn pages into Markdown, and
// prints the figures in docs/dev/reading.md. Both read the same pages from a loopback
// server in one run. It needs Linux, and crw-mcp on the PATH.
//
//	go run ./cmd/seekd-bench/extraction [-data FOLDER] [MANUAL...]
//
// The data folder holds .jsonl.gz files of pages with their truth. Each MANUAL is a
// folder of HTML files, such as a Debian -doc package installs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"
)

func main() {
	data := flag.String("data", "", "a `folder` of .jsonl.gz files")
	sample := flag.Int("sample", 10, "pages to take from each manual")
	flag.Parse()
	if err := run(context.Background(), *data, flag.Args(), *sample); err != nil {
		fmt.Fprintln(os.Stderr, "extraction:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, data string, manuals []string, sample int) error {
	pages, err := loadPages(data, manuals, sample)
	if err != nil {
		return err
	}
	if len(pages) == 0 {
		return errors.New("no pages: give -data or the folder of a manual")
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil || i < 0 || i >= len(pages) {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(pages[i].HTML)))
		io.WriteString(w, pages[i].HTML)
	}))
	defer site.Close()
	home, err := os.MkdirTemp("", "seekd-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)

	seekd, err := startSeekd(ctx, home)
	if err != nil {
		return err
	}
	defer seekd.stop()
	crw, err := startCRW(ctx, home, site.URL)
	if err != nil {
		return err
	}
	defer crw.stop()

	tallies := map[string]*[2]tally{}
	for i, page := range pages {
		for r, reader := range []*reader{seekd, crw} {
			before := reader.cpuSeconds()
			markdown, err := reader.read(site.URL + "/" + strconv.Itoa(i))
			if err != nil {
				return fmt.Errorf("%s: %w", page.ID, err)
			}
			result := score(page, markdown)
			result.seconds = reader.cpuSeconds() - before
			for _, group := range page.groups {
				if tallies[group] == nil {
					tallies[group] = new([2]tally)
				}
				tallies[group][r].add(result)
			}
		}
	}
	return report(os.Stdout, tallies)
}

func report(w io.Writer, tallies map[string]*[2]tally) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "seekd / fastCRW\tpages\tword F1\tcode %\theadings %\trows %\tpages per CPU second")
	for _, group := range slices.Sorted(maps.Keys(tallies)) {
		ours, theirs := tallies[group][0], tallies[group][1]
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
