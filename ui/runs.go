package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// runsHeading brackets the commit that turned the default branch red.
func (m *model) runsHeading(row triage.Row) []string {
	if row.Cluster == nil || row.Cluster.Bisect == nil || m.layout.detail.height < 5 {
		return nil
	}
	b := row.Cluster.Bisect
	return []string{
		fmt.Sprintf(" last green %s → first red %s", m.theme.Good.Draw(shortSHA(b.LastGreen)), m.theme.Bad.Draw(shortSHA(b.FirstRed))),
		" " + m.theme.Accent.Draw(strings.NewReplacer(b.LastGreen, shortSHA(b.LastGreen), b.FirstRed, shortSHA(b.FirstRed)).Replace(b.CompareURL)),
	}
}

// runsFooting gives the chosen run's own verdict, and its evidence once it was opened.
func (m *model) runsFooting(row triage.Row) []string {
	o, ok := m.detail.runs.Selected()
	limit := m.layout.detail.height / 3
	if !ok || limit < 3 {
		return nil
	}
	p := m.newPage()
	p.lines = []string{""}
	legs := ""
	if o.Legs > 1 {
		legs = fmt.Sprintf("%d jobs", o.Legs)
	}
	p.field("Job", []string{cells.Clip(cells.Join(" · ", cells.Join(" / ", o.Workflow, o.Job), legs, o.Event), p.room)})
	lead := fmt.Sprintf("%s (%s):", m.draw(className(o.Verdict.Class), classTone(o.Verdict.Class)), o.Verdict.Confidence)
	p.field("Why", cells.Head(p.led(lead, cells.Join("; ", o.Verdict.Evidence...)), max(limit-len(p.lines), 1), p.room))
	return cells.Window(append(p.lines, m.evidenceLines(row, o, limit-len(p.lines))...), 0, limit)
}

func (m *model) runsLines(row triage.Row) []string {
	runs := &m.detail.runs
	if len(runs.Rows()) == 0 {
		text := "No failed run is joined to this row."
		if row.Issue != nil && len(row.Issue.Runs) > 0 {
			text += fmt.Sprintf(" Its thread cites %s: %s", plural(len(row.Issue.Runs), "run"), joinIDs(row.Issue.Runs))
		}
		return m.message(text, quiet)
	}
	shown, first := runs.Shown()
	var lines []string
	for i, o := range shown {
		lines = append(lines, m.listLine(m.runLine(row, o), first+i == runs.Cursor(), m.layout.detail.width))
	}
	return slices.Concat(m.runsHeading(row), lines, m.runsFooting(row))
}

func (m *model) runLine(row triage.Row, o triage.Occurrence) string {
	width := m.layout.detail.width - 1
	branch := o.Branch
	if o.Pull != 0 {
		branch = fmt.Sprintf("#%d %s", o.Pull, branch)
	}
	word, t := "failed", bad
	switch {
	case o.Outcome != "":
		word, t = outcomeWord(o.Outcome)
	case isBlocked(row, o.Run):
		word, t = "re-run blocked", caution
	case o.Recovered:
		word, t = "passed since", quiet
	}
	left := cells.Join("  ", m.theme.Dim.Draw(m.date(o.At)), strconv.FormatInt(o.Run, 10), branch)
	right := fmt.Sprintf(" %s  try %d  %s", m.theme.Dim.Draw(shortSHA(o.SHA)), o.Attempt, cells.Fit(m.draw(word, t), 17))
	if width < 70 {
		left, right = cells.Join(" ", strconv.FormatInt(o.Run, 10), branch), " "+m.draw(word, t)
	}
	return cells.Spread(left, right, min(width, 100))
}

func joinIDs(ids []int64) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return cells.Join(", ", texts...)
}
