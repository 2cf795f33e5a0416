package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/triage"
)

// A document prints a report of several parts: laid out on a terminal, plainly
// in a pipe, or as Markdown, in which all the text that it is given stays text.
type document struct {
	*app
	markdown bool
}

// A cell is a text, and a link where there is Markdown to carry it.
type cell struct{ text, link string }

func cells(values ...any) []cell {
	return mapped(values, func(value any) cell {
		if c, ok := value.(cell); ok {
			return c
		}
		return cell{text: fmt.Sprint(value)}
	})
}

func runCell(repo triage.Repo, run int64) cell {
	if repo.URL == "" {
		return cell{text: fmt.Sprint(run)}
	}
	return cell{fmt.Sprint(run), repo.RunURL(run)}
}

// flags gives a report's command --json, --jq and --markdown.
func (d *document) flags(cmd *cobra.Command) *cobra.Command {
	d.printFlags(cmd).Flags().BoolVar(&d.markdown, "markdown", false, "print Markdown, to post")
	cmd.MarkFlagsMutuallyExclusive("markdown", "json")
	cmd.MarkFlagsMutuallyExclusive("markdown", "jq")
	return cmd
}

func (d *document) laidOut() bool { return !d.markdown && d.term.IsTerminalOutput() }

func (d *document) draw(c cell) string {
	switch {
	case !d.markdown:
		return c.text
	case c.link != "":
		return "[" + triage.QuoteMarkdown(c.text) + "](" + c.link + ")"
	}
	return triage.QuoteMarkdown(c.text)
}

func (d *document) title(text string) {
	if d.markdown {
		fmt.Fprintln(d.out, "##", triage.QuoteMarkdown(text))
	} else {
		fmt.Fprintln(d.out, d.paint(bold)(text))
	}
}

func (d *document) heading(text string) {
	if d.markdown {
		fmt.Fprintf(d.out, "\n### %s\n\n", text)
	} else {
		fmt.Fprintf(d.out, "\n%s\n", d.paint(bold)(text))
	}
}

// item prints one point of a list, with its parts set off by dots.
func (d *document) item(parts ...any) {
	texts := slices.DeleteFunc(mapped(cells(parts...), d.draw), func(text string) bool { return text == "" })
	line := strings.Join(texts, " · ")
	if d.laidOut() {
		line = hanging(line, d.width()-2, 2)
	}
	fmt.Fprintln(d.out, "-", line)
}

// list prints a heading and its points, or nothing if there are none.
func (d *document) list(heading string, texts []string) {
	if len(texts) > 0 {
		d.heading(heading)
	}
	for _, text := range texts {
		d.item(text)
	}
}

// alarm colours a word on a terminal.
func (d *document) alarm(word string, alarming bool) string {
	if !alarming || !d.laidOut() {
		return word
	}
	return d.paint(red)(word)
}

// grid prints a heading and a table, or nothing if it has no rows. A person gets
// the first rows only; a pipe gets all.
func (d *document) grid(heading string, header []string, rows [][]cell, shown int) {
	if len(rows) == 0 {
		return
	}
	if !d.markdown && !d.laidOut() {
		shown = len(rows)
	}
	d.heading(heading)
	lines := mapped(rows[:min(len(rows), shown)], func(row []cell) []string { return mapped(row, d.draw) })
	switch {
	case d.markdown:
		rule := slices.Repeat([]string{"---"}, len(header))
		for _, line := range append([][]string{mapped(header, triage.QuoteMarkdown), rule}, lines...) {
			fmt.Fprintln(d.out, "|", strings.Join(line, " | "), "|")
		}
	case d.laidOut():
		d.columns(append([][]string{header}, lines...))
	default:
		for _, line := range append([][]string{header}, lines...) {
			fmt.Fprintln(d.out, strings.Join(line, "\t"))
		}
	}
	d.more(len(rows) - shown)
}

// columns aligns a table. A last column of prose wraps, under the others if
// there is little room beside them; otherwise the widest column gives way.
func (d *document) columns(lines [][]string) {
	const proseWidth = 32
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i, text := range line {
			widths[i] = max(widths[i], ansi.StringWidth(text))
		}
	}
	last := len(widths) - 1
	prose := widths[last] > proseWidth
	if prose {
		widths[last] = 0
	}
	room := d.width() - 2*last
	for _, width := range widths {
		room -= width
	}
	for ; room < 0 && slices.Max(widths) > 14; room++ {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for n, line := range lines {
		var row string
		for i, text := range line[:last] {
			text = ansi.Truncate(text, widths[i], "…")
			row += text + strings.Repeat(" ", widths[i]+2-ansi.StringWidth(text))
		}
		switch tail := line[last]; {
		case !prose:
			row += ansi.Truncate(tail, widths[last], "…")
		case room >= proseWidth:
			row += hanging(tail, room, d.width()-room)
		case n > 0:
			row = strings.TrimRight(row, " ") + "\n  " + hanging(tail, d.width()-2, 2)
		}
		if row = strings.TrimRight(row, " "); n == 0 {
			row = d.paint(faint)(row)
		}
		fmt.Fprintln(d.out, row)
	}
}

// hanging wraps text to a width, and indents every line but the first.
func hanging(text string, width, indent int) string {
	return strings.ReplaceAll(ansi.Wrap(text, max(width, 20), ""), "\n", "\n"+strings.Repeat(" ", indent))
}

func (d *document) more(hidden int) {
	if hidden <= 0 {
		return
	}
	if d.markdown {
		fmt.Fprintln(d.out)
	}
	fmt.Fprintf(d.out, "and %d more; --json has them all\n", hidden)
}

func (d *document) gaps(gaps []triage.Gap) {
	d.list("Missing from this report", mapped(gaps, func(gap triage.Gap) string { return gap.Detail }))
}

// shortfall is the error that a report ends with: what stopped its fetching, or that a retry could fill a gap.
func (d *document) shortfall(gaps []triage.Gap, stopped error) error {
	switch {
	case stopped != nil:
		return stopped
	case slices.ContainsFunc(gaps, func(gap triage.Gap) bool { return gap.Kind == "never_synced" }) && d.offline:
		return errors.New("nothing is cached: run this without --offline first")
	case !d.offline && (triage.Source{Gaps: gaps}).Retryable():
		return errors.New("the report is incomplete: run it again to fill its gaps")
	}
	return nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
