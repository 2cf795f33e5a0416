package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
	"github.com/gh-oncall/gh-oncall/ui/internal/chart"
)

// columns are the widths of a row's parts; 0 leaves one out.
type columns struct{ repo, number, class, need, state, count, spark, age int }

func (m *model) columns() columns {
	width := m.layout.list.width
	c, highest := columns{state: 9}, 0
	for _, row := range m.rows().Rows() {
		if row.Issue != nil {
			highest = max(highest, row.Issue.Number)
		}
	}
	if highest > 0 {
		c.number = len(fmt.Sprint("#", highest))
	}
	if len(m.board.Sources) > 1 {
		for _, source := range m.board.Sources {
			c.repo = min(max(c.repo, cells.Width(m.shortRepo(source.Repo.Name))), width/8)
		}
	}
	if width < 40 {
		c.state = 0
	}
	if width >= 56 {
		c.class, c.age = 9, 3
	}
	if width >= 76 {
		c.count, c.spark = 4, 7
	}
	if width >= 92 {
		c.spark = 14
	}
	if width >= 110 {
		c.class = 15
	}
	if m.view == inboxView {
		c.need = c.state
		if c.state = 0; width >= 110 {
			c.need, c.state = 10, 9
		}
	}
	return c
}

// shortRepo drops the owner, unless two repositories differ only in it.
func (m *model) shortRepo(repo string) string {
	_, name, _ := strings.Cut(repo, "/")
	if count(m.board.Sources, func(s triage.Source) bool { return strings.HasSuffix(s.Repo.Name, "/"+name) }) == 1 {
		return name
	}
	return repo
}

func (m *model) rowLines() []string {
	list, c := m.rows(), m.columns()
	shown, first := list.Shown()
	lines := make([]string, len(shown))
	for i, row := range shown {
		selected := first+i == list.Cursor()
		lines[i] = m.listLine(m.rowLine(row, c, selected), selected, m.layout.list.width)
	}
	return lines
}

// listLine adds the margin of a list's line, and the bar of the selected one.
func (m *model) listLine(line string, selected bool, width int) string {
	if selected {
		return m.theme.Selected.Over(cells.Fit("▌"+line, width))
	}
	return " " + line
}

func (m *model) rowLine(row triage.Row, c columns, selected bool) string {
	var left, right strings.Builder
	cell := func(to *strings.Builder, text string, width int) {
		if width > 0 {
			to.WriteString(cells.Fit(text, width) + " ")
		}
	}
	badge, badgeTone := m.badge(row, selected && m.rows().Held())
	leftBehind := badgeTone == good && !selected // its columns say again what it still needs
	switch {
	case m.marks[row.Key]:
		left.WriteString(m.theme.Key.Draw("■ "))
	case leftBehind:
		left.WriteString(m.theme.Good.Draw("✓ "))
	case m.unread(row):
		left.WriteString(m.theme.Accent.Draw("• "))
	default:
		left.WriteString("  ")
	}
	number := ""
	if row.Issue != nil {
		number = fmt.Sprintf("#%d", row.Issue.Number)
	}
	cell(&left, m.theme.Dim.Draw(m.shortRepo(row.Repo)), c.repo)
	cell(&left, m.theme.Dim.Draw(number), c.number)

	need, state := m.draw(needOf(row)), m.draw(stateOf(row))
	switch {
	case badge == "" || leftBehind:
	case c.need > 0:
		need = m.draw(badge, badgeTone)
	default:
		state, c.state = m.draw(badge, badgeTone), max(c.state, cells.Width(badge))
	}
	right.WriteString(" ")
	if class := m.classCell(row, c.class); c.class > 0 {
		cell(&right, class, max(c.class, cells.Width(class)))
	}
	cell(&right, need, c.need)
	cell(&right, state, c.state)
	cell(&right, cells.Right(timesSeen(row), c.count), c.count)
	cell(&right, m.spark(row, c.spark), c.spark)
	cell(&right, m.theme.Dim.Draw(cells.Right(m.age(rowTime(row)), c.age)), c.age)

	width := m.layout.list.width - 1
	left.WriteString(shortTitle(row.Title(), width-cells.Width(left.String()+right.String())))
	line := cells.Spread(left.String(), right.String(), width)
	calm := !row.InInbox && (row.Cluster.State == triage.Recovered || row.Cluster.State == triage.Quiet)
	if (calm || row.Hidden()) && badge == "" && !m.marks[row.Key] {
		return m.theme.Dim.Over(line)
	}
	return line
}

// shortTitle drops the folders of a leading path when they would crowd out the message.
func shortTitle(title string, room int) string {
	path, _, _ := strings.Cut(title, " ")
	if cells.Width(title) <= room || strings.Count(path, "/") < 2 || !strings.Contains(path, ".") || strings.Contains(path, "://") {
		return title
	}
	return "…" + title[strings.LastIndex(path, "/"):]
}

// classCell may be wider than width, and then takes from the title.
func (m *model) classCell(row triage.Row, width int) string {
	security := row.Cluster != nil && row.Cluster.Security || row.InInbox && row.Issue.Security
	if row.Cluster == nil {
		if security {
			return m.theme.Bad.Draw("security")
		}
		return ""
	}
	class := row.Cluster.Verdict.Class
	name, tag := className(class), ""
	if security || len(name) > width {
		name = shortClassName(class)
	}
	if security {
		tag = " security"
		if len(name+tag) > width {
			tag = " sec"
		}
	}
	return m.draw(name, classTone(class)) + m.theme.Bad.Draw(tag)
}

// needOf says in a word what an escalation asks of the person.
func needOf(row triage.Row) (string, tone) {
	if !row.InInbox {
		return "", neutral
	}
	switch issue := row.Issue; {
	case row.Snooze != nil:
		return "snoozed", quiet
	case issue.Dormant:
		return "dormant", quiet
	case len(issue.Options) > 0 || slices.Contains(issue.Why, triage.Unanswered):
		return "decide", busy
	case slices.Contains(issue.Why, triage.BlockedRerun):
		return "blocked", neutral
	case issue.Decision != nil:
		return "decided", good
	case slices.Contains(issue.Why, triage.Recurring):
		return "recurring", caution
	}
	return "needs you", busy
}

func stateOf(row triage.Row) (string, tone) {
	switch {
	case row.Snooze != nil && !row.InInbox:
		return "snoozed", quiet
	case row.Cluster == nil:
		return "", neutral
	case row.Cluster.Red && row.Cluster.State == triage.Ongoing:
		return "still red", bad
	}
	return string(row.Cluster.State), stateTone(row.Cluster.State)
}

func timesSeen(row triage.Row) string {
	switch {
	case row.Cluster == nil:
		return ""
	case row.Cluster.Count > 999:
		return fmt.Sprintf("%dk×", row.Cluster.Count/1000)
	}
	return fmt.Sprintf("%d×", row.Cluster.Count)
}

// rowTime is since when an escalation has waited, or when a cluster was last seen.
func rowTime(row triage.Row) time.Time {
	if row.InInbox {
		return row.Issue.WaitingSince
	}
	return row.Cluster.LastSeen
}

func (m *model) spark(row triage.Row, days int) string {
	if row.Cluster == nil || len(row.Cluster.Days) == 0 || days == 0 {
		return ""
	}
	return chart.Spark(chart.Span(chartDays(row.Cluster), m.now, days), m.theme)
}

func chartDays(cluster *triage.Cluster) []chart.Day {
	days := make([]chart.Day, len(cluster.Days))
	for i, day := range cluster.Days {
		days[i] = chart.Day{Start: time.Unix(day.Unix, 0).UTC(), Runs: day.Runs, Failures: day.Failures}
	}
	return days
}

func occurrences(row triage.Row) []triage.Occurrence {
	if row.Cluster == nil {
		return nil
	}
	return row.Cluster.Occurrences
}
