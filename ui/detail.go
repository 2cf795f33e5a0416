package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
	"github.com/gh-oncall/gh-oncall/ui/internal/list"
	"github.com/gh-oncall/gh-oncall/ui/internal/logview"
)

type tab int

const (
	summaryTab tab = iota
	logTab
	threadTab
	runsTab
)

// detail is the pane about the selected row.
type detail struct {
	tab    tab
	zoomed bool

	subject string   // what the text is about; a new subject starts at the top
	text    []string // of a tab that simply scrolls
	top     int
	choices choices // stay in view under the Summary's text

	row     string // the key of the row that runs belongs to
	cluster *triage.Cluster
	runs    list.List[triage.Occurrence] // newest first
	chose   bool                         // the person has seen runs, so its selection is theirs

	log      fetched[jobRef, *logview.Log]
	logView  *logview.View // nil until the chosen run's log is there
	viewed   logPlace
	evidence fetched[triage.RunRef, []string]
	thread   fetched[threadRef, []string]
}

func (m *model) showing(t tab) bool {
	return m.detail.tab == t && m.rows() != nil && m.listLength() > 0
}

// tabs returns the names of the pane's tabs, and which is on view.
func (m *model) tabs() (names []string, current int) {
	switch m.view {
	case healthView:
		return []string{"24 hours", "7 days", "30 days"}, m.health.window
	case journalView:
		return []string{"Detail"}, 0
	}
	return []string{"Summary", "Log", "Thread", "Runs"}, int(m.detail.tab)
}

func (m *model) tabLabels() []string {
	names, current := m.tabs()
	for i, name := range names {
		switch {
		case i == current:
			names[i] = m.theme.Active.Draw(padded(name))
		case m.layout.tabs.width < 34:
			names[i] = ""
		default:
			names[i] = m.theme.Dim.Draw(padded(name))
		}
	}
	return names
}

func (m *model) tabBar() string {
	d, place := &m.detail, ""
	down := m.key(keymap.ScrollDown)
	if m.detailHasFocus() {
		down = m.key(keymap.Down)
	}
	switch below := len(d.text) - d.top - m.textHeight(); {
	case m.showing(logTab) && d.logView != nil:
		place = d.logView.Position()
	case m.showing(runsTab) && len(d.runs.Rows()) > 0:
		place = fmt.Sprintf("%d/%d", d.runs.Cursor()+1, len(d.runs.Rows()))
	case below > 0:
		place = fmt.Sprintf("%d more ↓ %s", below, down)
	case d.top > 0:
		place = "end"
	}
	return m.rule(strings.Join(m.tabLabels(), ""), m.theme.Dim.Draw(padded(place)), m.layout.tabs.width)
}

func (m *model) textHeight() int { return m.layout.detail.height - len(m.detail.choices.lines) }

func (m *model) arrangeDetail() {
	d := &m.detail
	d.text, d.choices = nil, choices{}
	subject := ""
	if row, ok := m.selected(); ok {
		subject = row.Key + strconv.Itoa(int(d.tab))
		m.arrangeTab(row)
	} else if m.view == healthView {
		subject, d.text = "health", m.healthPage()
	} else if action, ok := m.journal.Selected(); ok && m.view == journalView {
		subject, d.text = strconv.FormatInt(action.ID, 10), m.journalPage(action)
	}
	if subject != d.subject {
		d.subject, d.top = subject, 0
	}
	d.top = max(min(d.top, len(d.text)-m.textHeight()), 0)
}

func (m *model) arrangeTab(row triage.Row) {
	d, pane := &m.detail, m.layout.detail
	d.listRuns(row)
	switch d.tab {
	case summaryTab:
		d.text, d.choices = m.summary(row), m.choices(row, pane.width, pane.height)
	case threadTab:
		d.text = m.threadText(row)
	case logTab:
		m.arrangeLog(row)
	case runsTab:
		d.chose = true
		d.runs.SetHeight(pane.height - len(m.runsHeading(row)) - len(m.runsFooting(row)))
	}
}

// listRuns starts a new row at the run that r would re-kick if it is blocked,
// else at the one whose class the cluster shows.
func (d *detail) listRuns(row triage.Row) {
	if d.row == row.Key && d.cluster == row.Cluster {
		return
	}
	newestFirst := slices.Clone(occurrences(row))
	slices.Reverse(newestFirst)
	d.cluster = row.Cluster
	if d.row == row.Key && len(d.runs.Rows()) > 0 {
		d.runs.Refresh(newestFirst, func(o triage.Occurrence) triage.Occurrence { return o })
		return
	}
	d.row, d.runs = row.Key, list.New(func(o triage.Occurrence) string { return strconv.FormatInt(o.Run, 10) })
	d.runs.Reset(newestFirst)
	d.chose = false
	if len(newestFirst) == 0 {
		return
	}
	d.runs.SetHeight(len(newestFirst))
	if at := slices.IndexFunc(newestFirst, func(o triage.Occurrence) bool { return row.InInbox && isBlocked(row, o.Run) }); at >= 0 {
		d.runs.Select(at)
	} else {
		d.runs.Select(len(newestFirst) - 1 - row.Cluster.Shown)
	}
}

func isBlocked(row triage.Row, run int64) bool {
	return row.Issue != nil && slices.ContainsFunc(row.Issue.Blocked, func(b triage.BlockedRun) bool { return b.Run == run })
}

func (m *model) fetchDetail() tea.Cmd {
	row, _ := m.selected()
	switch {
	case m.tooSmall():
	case m.showing(logTab):
		return m.fetchRun(row)
	case m.showing(threadTab):
		return m.fetchThread(row)
	}
	return nil
}

func (m *model) detailLines() []string {
	d := &m.detail
	row, _ := m.selected()
	switch {
	case m.showing(logTab):
		return m.logLines(row)
	case m.showing(runsTab):
		return m.runsLines(row)
	}
	return append(cells.Window(d.text, d.top, min(m.textHeight(), len(d.text))), d.choices.lines...)
}

func (m *model) moveInDetail(by int) {
	switch d := &m.detail; {
	case m.showing(logTab) && d.logView != nil:
		d.logView.Move(by)
	case m.showing(runsTab):
		d.runs.Move(by)
	default:
		d.top += by
	}
}

func (m *model) scrollDetail(by int) {
	switch d := &m.detail; {
	case m.showing(logTab) && d.logView != nil:
		d.logView.Scroll(by)
	case m.showing(runsTab):
		d.runs.Move(max(min(by, 1), -1))
	default:
		d.top += max(min(by, m.textHeight()), -m.textHeight())
	}
}
