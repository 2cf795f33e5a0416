package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/gh-oncall/gh-oncall/triage"
)

const labelWidth = 11

// A sheet prints one thing as labelled fields.
type sheet struct{ *app }

func (a *app) newSheet(title string) sheet {
	if a.term.IsTerminalOutput() {
		title = wrapToFit(title, a.width())
	}
	fmt.Fprintln(a.out, a.paint(bold)(title))
	return sheet{a}
}

// field prints a label beside its values, or nothing if it has none.
func (s sheet) field(label string, values ...string) {
	for _, value := range values {
		if s.term.IsTerminalOutput() && strings.Contains(value, " ") { // a link must stay whole
			value = hang(wrapToFit(value, max(s.width()-labelWidth-3, 20)), 3)
		}
		for line := range strings.Lines(value) {
			fmt.Fprintln(s.out, s.paint(faint)(fmt.Sprintf("%-*s", labelWidth, label))+strings.TrimSuffix(line, "\n"))
			label = ""
		}
	}
}

func (s sheet) verdict(v triage.Verdict, detail detailJSON) {
	switch {
	case v.Local:
		s.field("Class", fmt.Sprintf("%s, by @%s on this machine only", v.Class, v.By))
	case v.By != "":
		s.field("Class", fmt.Sprintf("%s, by @%s", v.Class, v.By))
	case v.Class != "":
		s.field("Class", fmt.Sprintf("%s (%s confidence)", v.Class, v.Confidence))
	}
	s.field("Evidence", detail.Evidence...)
	s.field("Claims", detail.Claims...)
	s.field("Suggests", v.Suggests)
}

func (s sheet) cluster(c *triage.Cluster) {
	state := fmt.Sprintf("%s, %d× since %s", c.State, c.Count, c.FirstSeen.Format(time.DateOnly))
	if c.Red {
		state += ", red on the default branch"
	}
	s.field("State", state)
	marks := mapped(c.History, func(tick triage.Tick) string {
		if tick.Failed {
			return "✗"
		}
		return "✓"
	})
	s.field("History", strings.Join(marks, ""))
	if c.Bisect != nil {
		s.field("Broke in", c.Bisect.CompareURL)
	}
}

func (s sheet) decision(label string, d *triage.Decision) {
	if d != nil {
		s.field(label, strings.TrimSpace(fmt.Sprintf("%s %s (%s, by @%s on %s)", d.Option, d.Text, d.Mode, d.By, d.At.Format(time.DateOnly))), d.Note)
	}
}

func (s sheet) excerpt(c *triage.Cluster) {
	if len(c.Excerpt) > 0 {
		fmt.Fprintln(s.out)
		s.logLines(c.Excerpt, c.Occurrences[c.Shown].Line)
	}
}

// logLines prints numbered lines of a log, and marks the headline and where lines are left out.
func (s sheet) logLines(lines []triage.LogLine, headline int) {
	if len(lines) == 0 {
		return
	}
	digits := len(fmt.Sprint(lines[len(lines)-1].Number))
	for i, line := range lines {
		if i > 0 && line.Number > lines[i-1].Number+2 {
			fmt.Fprintln(s.out, s.paint(faint)(fmt.Sprintf("  %*s ┆", digits, "")))
		}
		mark, text := " ", strings.ReplaceAll(line.Text, "\t", "    ")
		if s.term.IsTerminalOutput() {
			text = ansi.Truncate(text, max(3*s.width()-digits-5, 20), "…")
		}
		if line.Number == headline {
			mark, text = s.paint(red)(">"), s.paint(red)(text)
		}
		fmt.Fprintln(s.out, mark, s.paint(faint)(fmt.Sprintf("%*d │", digits, line.Number)), text)
	}
}

// timeline prints the latest events, with each stretch of passing runs as one line.
func (s sheet) timeline(events []triage.Event) {
	const shown = 30
	var lines []string
	passes := 0
	for i, event := range events {
		text := event.Text
		if event.Kind == "passed" {
			if passes++; i+1 < len(events) && events[i+1].Kind == "passed" {
				continue
			}
			if passes > 1 {
				text = fmt.Sprintf("%d runs passed", passes)
			}
		}
		passes, lines = 0, append(lines, event.At.Local().Format("Jan 02 15:04")+"  "+text)
	}
	if hidden := len(lines) - shown; hidden > 0 {
		lines = append([]string{fmt.Sprintf("(%d earlier lines; --json has them all)", hidden)}, lines[hidden:]...)
	}
	if len(lines) > 0 {
		fmt.Fprintln(s.out)
		s.field("Timeline", lines...)
	}
}
