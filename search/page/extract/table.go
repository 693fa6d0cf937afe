package extract

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxSpan bounds the empty cells that spans add to one row.
const maxSpan = 32

// splitTable turns a table into a <div> of plain tables and other blocks. A Markdown
// cell is one line, so a row that holds code blocks, headings or tables is written as
// blocks, and so is every row of a table that is only there for layout.
func splitTable(table *html.Node) {
	layout := attr(table, "role") == "presentation"
	var parts []*html.Node
	var current *html.Node
	var visit func(*html.Node)
	visit = func(parent *html.Node) {
		for parent.FirstChild != nil {
			switch n := detach(parent.FirstChild); {
			case n.Type == html.TextNode && isBlank(n.Data):
			case n.DataAtom == atom.Tr && !layout && isDataRow(n):
				if current == nil {
					current = element(atom.Table)
					parts = append(parts, current)
				}
				current.AppendChild(n)
			case n.DataAtom == atom.Thead, n.DataAtom == atom.Tbody, n.DataAtom == atom.Tfoot, n.DataAtom == atom.Form, n.DataAtom == atom.Colgroup:
				visit(n)
			case n.Type == html.TextNode || n.FirstChild != nil:
				parts, current = append(parts, element(atom.Div, n)), nil
			}
		}
	}
	visit(table)
	rename(table, atom.Div)
	setChildren(table, parts...)
	for _, part := range parts {
		if row := part.FirstChild; part.DataAtom == atom.Table && row == part.LastChild && len(findAll(row, isCell)) < 2 {
			rename(part, atom.Div)
		} else if part.DataAtom == atom.Table {
			part.Attr = []html.Attribute{{Key: "role", Val: "grid"}}
		}
	}
}

func isDataRow(row *html.Node) bool {
	for child := range row.ChildNodes() {
		if !isCell(child) && (child.FirstChild != nil || isText(child)) {
			return false
		}
	}
	const maxBlocks = 24
	blocks := 0
	return find(row, func(n *html.Node) bool {
		if breaksLine(n) && !isCell(n) && n.DataAtom != atom.Li {
			blocks++
		}
		if isCell(n) {
			blocks = 0
		}
		return blocks > maxBlocks || n.DataAtom == atom.Pre || n.DataAtom == atom.Table || isHeading(n) && n.Parent.DataAtom != atom.Th
	}) == nil
}

// renderTable writes a table that splitTable made. The first row is the header. A cell
// that spans is written once, and empty cells keep the columns in line.
func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	var rows []string
	var widths []int
	var coveredUntil [maxSpan]int // for each column, the first row that no cell above covers
	var line, cell bytes.Buffer
	width := 0
	for i, row := range findAll(table, is(atom.Tr)) {
		line.Reset()
		column := 0
		for _, n := range findAll(row, isCell) {
			for ; column < maxSpan && coveredUntil[column] > i; column++ {
				line.WriteString(" |")
			}
			cell.Reset()
			ctx.RenderChildNodes(ctx, &cell, n)
			line.WriteString(" " + strings.ReplaceAll(oneLine(cell.String()), "|", `\|`) + " |")
			end := column + max(1, min(count(n, "colspan"), maxSpan-column))
			line.WriteString(strings.Repeat(" |", end-column-1))
			for ; column < end; column++ {
				if column < maxSpan {
					coveredUntil[column] = i + count(n, "rowspan")
				}
			}
		}
		if len(bytes.Trim(line.Bytes(), " |")) > 0 || i == 0 && column > 0 {
			rows, widths, width = append(rows, line.String()), append(widths, column), max(width, column)
		}
	}
	if len(rows) == 0 || len(rows) == 1 && strings.Trim(rows[0], " |") == "" {
		return converter.RenderSuccess
	}
	rows[0] += strings.Repeat(" |", width-widths[0]) + "\n|" + strings.Repeat(" --- |", width)
	_, _ = w.WriteString("\n\n|" + strings.Join(rows, "\n|") + "\n\n")
	return converter.RenderSuccess
}

// count returns the value of an attribute that is a number, kept between 1 and 9999.
func count(n *html.Node, key string) int {
	value, _ := strconv.Atoi(attr(n, key))
	return min(max(value, 1), 9999)
}
