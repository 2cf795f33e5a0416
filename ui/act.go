package ui

import (
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
)

// planner makes one row's action, or says why there can be none.
type planner func(triage.Row) (triage.Action, error)

// act queues one row's action at once. For marked rows it shows the plan.
func (m *model) act(t target, title string, plan planner) tea.Cmd {
	if !t.marked {
		m.submit(plan(t.rows[0]))
		return nil
	}
	d := &planDialog{title: fmt.Sprintf("%s: %s", title, plural(len(t.rows), "marked row"))}
	for _, row := range t.rows {
		action, err := plan(row)
		if err != nil {
			action = triage.Action{Repo: row.Repo, Status: triage.Skipped, Detail: err.Error()}
			action.Summary = row.Title()
		}
		d.add(action)
	}
	m.dialog = d
	return nil
}

// submit queues one action, and reports whether it could.
func (m *model) submit(action triage.Action, err error) bool {
	if err != nil {
		m.refuse(err)
		return false
	}
	return m.submitAll([]triage.Action{action})
}

func (m *model) submitAll(actions []triage.Action) bool {
	if slices.ContainsFunc(actions, func(a triage.Action) bool { return !a.Local() }) && !m.canWrite() {
		return false
	}
	m.alert = notice{}
	m.writer.submit(actions)
	return true
}

// canWrite says why not, when nothing can be written to GitHub.
func (m *model) canWrite() bool {
	if m.unwritable != nil {
		m.refuse(m.unwritable)
	}
	return m.unwritable == nil
}

func (m *model) rekick(t target) tea.Cmd {
	if t.marked {
		return m.planRekicks(t)
	}
	run, err := m.board.RekickTarget(t.rows[0])
	if chosen, ok := m.chosenRun(); ok {
		run, err = chosen, nil
	}
	if err != nil {
		m.refuse(err)
	} else if m.canWrite() {
		m.alert = notice{}
		m.writer.rekick(run)
	}
	return nil
}

// chosenRun returns the run that the person chose in the Runs tab, while they look at it or at its log.
func (m *model) chosenRun() (triage.RunRef, bool) {
	row, _ := m.selected()
	occurrence, ok := m.detail.runs.Selected()
	ok = ok && (m.showing(runsTab) || m.showing(logTab) && m.detail.chose)
	return triage.RunRef{Repo: row.Repo, ID: occurrence.Run}, ok
}

func (m *model) planRekicks(t target) tea.Cmd {
	var runs []triage.RunRef
	if chosen, ok := m.chosenRun(); ok && !t.marked {
		runs = append(runs, chosen)
	}
	var why error
	for _, row := range t.rows {
		run, err := m.board.RekickTarget(row)
		targets := m.board.RekickTargets(row)
		if why = err; err == nil && (len(targets) == 0 || !t.marked) {
			runs = append(runs, run)
		}
		runs = append(runs, targets...)
	}
	if len(runs) == 0 {
		m.refuse(why)
		return nil
	}
	if t.marked {
		return m.openRekickPlan("Re-kick "+plural(len(t.rows), "marked row"), runs)
	}
	return m.openRekickPlan("Re-kick this row's runs", runs)
}

func (m *model) planBlocked() tea.Cmd {
	runs := m.board.BlockedRuns()
	if len(runs) == 0 {
		m.warn("No bot is known to be waiting for a re-run.")
		return nil
	}
	return m.openRekickPlan("Re-kick every blocked run", runs)
}

func judge(class triage.Class) handler {
	return onRows(func(m *model, t target) tea.Cmd {
		return m.act(t, "Label as "+className(class), func(row triage.Row) (triage.Action, error) {
			return m.board.PlanVerdict(row, class)
		})
	})
}

// closeOrReopen reopens only when no issue among the rows is open.
func (m *model) closeOrReopen(t target) tea.Cmd {
	reopen := !slices.ContainsFunc(t.rows, func(row triage.Row) bool { return row.Issue != nil && row.Issue.Open })
	title := "Close"
	if reopen {
		title = "Reopen"
	}
	return m.act(t, title, func(row triage.Row) (triage.Action, error) { return m.board.PlanState(row, reopen) })
}

func (m *model) fileIssue(t target) tea.Cmd { return m.act(t, "File issues", m.board.PlanIssue) }

func (m *model) snooze(t target) tea.Cmd {
	if !slices.ContainsFunc(t.rows, func(row triage.Row) bool { return row.Snooze == nil }) {
		return m.act(t, "Wake", m.board.PlanWake)
	}
	spans := []time.Duration{0, time.Hour, 4 * time.Hour, 24 * time.Hour, 3 * 24 * time.Hour, 7 * 24 * time.Hour}
	m.dialog = &menu{
		title:   "Snooze " + t.name() + ", on this machine only",
		choices: []string{"until it recurs", "for an hour", "for 4 hours", "for a day", "for 3 days", "for a week"},
		choose: func(m *model, choice int) tea.Cmd {
			var until time.Time
			if spans[choice] > 0 {
				until = m.now.Add(spans[choice])
			}
			return m.act(t, "Snooze", func(row triage.Row) (triage.Action, error) { return m.board.PlanSnooze(row, until) })
		},
	}
	return nil
}

func (m *model) merge(t target) tea.Cmd {
	if len(t.rows) < 2 {
		m.warn("Mark two or more clusters with %s, then merge them.", m.key(keymap.Mark))
		return nil
	}
	action, err := m.board.PlanMerge(t.rows)
	if err != nil {
		m.refuse(err)
		return nil
	}
	d := &planDialog{title: "Merge " + plural(len(t.rows), "marked row")}
	d.add(action)
	m.dialog = d
	return nil
}

func (m *model) split(t target) tea.Cmd {
	var run int64
	if chosen, ok := m.chosenRun(); ok && !t.marked && m.showing(runsTab) {
		run = chosen.ID
	}
	return m.act(t, "Split", func(row triage.Row) (triage.Action, error) { return m.board.PlanSplit(row, run) })
}

// name says what the target is, for a dialog's title.
func (t target) name() string {
	switch row := t.rows[0]; {
	case t.marked:
		return plural(len(t.rows), "marked row")
	case row.Issue != nil:
		return fmt.Sprintf("#%d", row.Issue.Number)
	}
	return "this cluster"
}

// needIssue says so when no row has an issue to write on.
func (m *model) needIssue(t target) bool {
	if !slices.ContainsFunc(t.rows, func(row triage.Row) bool { return row.Issue != nil }) {
		m.warn("That needs an issue, and there is none yet; %s files one.", m.key(keymap.FileIssue))
		return false
	}
	return m.canWrite()
}
