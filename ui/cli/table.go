package cli

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/cli/go-gh/v2/pkg/tableprinter"
)

// table prints aligned columns on a terminal, and tab-separated ones without a header elsewhere.
func (a *app) table(header []string, rows [][]string) error {
	table := tableprinter.New(a.out, a.term.IsTerminalOutput(), a.width())
	table.AddHeader(header, tableprinter.WithColor(a.paint(faint)))
	for _, row := range rows {
		for _, field := range row {
			table.AddField(field)
		}
		table.EndRow()
	}
	return table.Render()
}

// A fitter makes a sentence fit a width.
type fitter func(text string, width int) string

func cutToFit(text string, width int) string  { return ansi.Truncate(text, width, "…") }
func wrapToFit(text string, width int) string { return ansi.Wrap(text, width, "") }

// records prints a table whose rows begin with their repository, shown only when there are
// several, and end in a sentence. Ids and words are never cut, so that they can be copied;
// where that leaves the sentence too little room, it goes under its row.
func (a *app) records(header []string, rows [][]string, fit fitter) error {
	const enough = 45
	if len(rows) == 0 {
		return nil
	}
	rows = append([][]string{append([]string{"REPO"}, header...)}, rows...)
	if !a.several {
		rows = mapped(rows, func(row []string) []string { return row[1:] })
	}
	if !a.term.IsTerminalOutput() {
		return a.table(rows[0], rows[1:])
	}
	last := len(rows[0]) - 1
	widths := make([]int, last+1)
	for _, row := range rows {
		for i, field := range row {
			widths[i] = max(widths[i], ansi.StringWidth(field))
		}
	}
	for n, row := range rows {
		line := ""
		for i, field := range row[:last] {
			line += field + strings.Repeat(" ", widths[i]+2-ansi.StringWidth(field))
		}
		indent := ansi.StringWidth(line)
		if a.width()-indent >= min(enough, widths[last]) {
			line += hang(fit(row[last], a.width()-indent), indent)
		} else if line = strings.TrimRight(line, " "); n > 0 && row[last] != "" {
			line = a.paint(bold)(line) + hang("\n"+fit(row[last], max(a.width()-2, 20)), 2)
		}
		if n == 0 {
			line = a.paint(faint)(line)
		}
		fmt.Fprintln(a.out, strings.TrimRight(line, " "))
	}
	return nil
}

// hang indents every line but the first.
func hang(text string, indent int) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent))
}
