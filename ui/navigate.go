package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
)

func (m *model) pageSize() int {
	if m.detailHasFocus() {
		return max(m.layout.detail.height-1, 1)
	}
	return max(m.layout.list.height, 1)
}

func (m *model) detailHasFocus() bool { return m.detail.zoomed || m.view == healthView }

func (m *model) move(by int) {
	if m.detailHasFocus() {
		m.moveInDetail(by)
	} else {
		m.moveInList(by)
	}
}

func (m *model) moveInList(by int) {
	if rows := m.rows(); rows != nil {
		rows.Move(by)
	} else {
		m.journal.Move(by)
	}
}

func (m *model) scrollHalf(direction int) {
	m.scrollDetail(direction * max(m.layout.detail.height/2, 1))
}

func (m *model) cycleView(direction int) {
	m.showView((m.view + viewCount + view(direction)) % viewCount)
}

func (m *model) showView(next view) {
	if next == m.view {
		return
	}
	m.view, m.detail.zoomed = next, false
	clear(m.marks)
	m.resetLists(viewCount)
}

func (m *model) cycleTab(direction int) {
	names, current := m.tabs()
	if len(names) < 2 {
		m.warn("This view has no tabs.")
		return
	}
	m.showTab((current + len(names) + direction) % len(names))
}

func (m *model) showTab(index int) {
	if m.view == healthView {
		m.health.window = index
	} else if m.rows() != nil {
		m.detail.tab = tab(index)
	}
}

func (m *model) open() tea.Cmd {
	switch {
	case m.view == healthView:
		m.warn("There is nothing to open here; the Failures view has these clusters.")
	case m.listLength() == 0:
		m.warn("There is no row to open.")
	case !m.detail.zoomed:
		m.detail.zoomed = true
	case m.showing(runsTab):
		m.detail.tab = logTab
	case m.showing(logTab) && m.detail.logView != nil:
		if !m.detail.logView.ToggleStep() {
			m.warn("This line is in no step that folds.")
		}
	default:
		m.detail.zoomed = false
	}
	return nil
}

func (m *model) back() tea.Cmd {
	switch {
	case m.alert.text != "":
		m.alert = notice{}
	case m.detail.zoomed:
		m.detail.zoomed = false
	case len(m.marks) > 0:
		clear(m.marks)
	case m.query != "":
		_ = m.setFilter("") // the empty filter always parses
	default:
		m.say("Nothing to go back from; %s quits.", m.key(keymap.Quit))
	}
	return nil
}

func (m *model) listLength() int {
	if rows := m.rows(); rows != nil {
		return len(rows.Rows())
	}
	if m.view == journalView {
		return len(m.journal.Rows())
	}
	return 0
}

func (m *model) mark(target) tea.Cmd {
	row, _ := m.selected()
	if m.marks[row.Key] {
		delete(m.marks, row.Key)
	} else {
		m.marks[row.Key] = true
	}
	return nil
}

func (m *model) markAll(t target) tea.Cmd {
	rows := m.rows().Rows()
	if t.marked && len(t.rows) == len(rows) {
		clear(m.marks)
		return nil
	}
	for _, row := range rows {
		m.marks[row.Key] = true
	}
	return nil
}

func (m *model) nextUntriaged(target) tea.Cmd {
	list := m.rows()
	rows := list.Rows()
	for step := 1; step < len(rows); step++ {
		if at := (list.Cursor() + step) % len(rows); rows[at].Untriaged() {
			list.Select(at)
			return nil
		}
	}
	m.say("No other row here waits for a verdict or a decision.")
	return nil
}
