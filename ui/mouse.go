package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// onMouse moves and scrolls. No click ever writes.
func (m *model) onMouse(mouse tea.MouseMsg) tea.Cmd {
	if mouse.Action != tea.MouseActionPress || m.tooSmall() {
		return nil
	}
	m.touched = true
	switch mouse.Button {
	case tea.MouseButtonWheelUp:
		m.wheel(mouse, -1)
	case tea.MouseButtonWheelDown:
		m.wheel(mouse, 1)
	case tea.MouseButtonLeft:
		if m.dialog == nil {
			m.notice = notice{}
			m.click(mouse.X, mouse.Y)
		}
	}
	return m.markSeen()
}

func (m *model) wheel(mouse tea.MouseMsg, direction int) {
	switch {
	case m.dialog != nil:
		if list, ok := m.dialog.(scroller); ok {
			list.scroll(m, direction)
		}
	case m.layout.list.holds(mouse.X, mouse.Y):
		m.moveInList(direction)
	case m.showing(runsTab):
		m.scrollDetail(direction)
	default:
		m.scrollDetail(3 * direction)
	}
}

func (m *model) click(x, y int) {
	switch l := m.layout; {
	case y == 0:
		lead, tabs := m.viewTabs()
		if at := labelAt(tabs, x-cells.Width(lead)); at >= 0 {
			m.showView(view(at))
		}
	case l.tabs.holds(x, y):
		if at := labelAt(m.tabLabels(), x-l.tabs.x-1); at >= 0 {
			m.showTab(at)
		}
	case l.list.holds(x, y):
		m.clickRow(y - l.list.y)
	case l.detail.holds(x, y):
		m.clickDetail(y - l.detail.y)
	}
}

func (m *model) clickRow(line int) {
	if rows := m.rows(); rows != nil {
		if shown, first := rows.Shown(); line < len(shown) {
			rows.Select(first + line)
		}
	} else if shown, first := m.journal.Shown(); line < len(shown) {
		m.journal.Select(first + line)
	}
}

func (m *model) clickDetail(line int) {
	row, _ := m.selected()
	switch {
	case m.showing(logTab) && m.detail.logView != nil:
		m.detail.logView.Point(max(line-len(m.logHeading(row)), 0))
	case m.showing(runsTab):
		if shown, first := m.detail.runs.Shown(); line-len(m.runsHeading(row)) < len(shown) {
			m.detail.runs.Select(first + max(line-len(m.runsHeading(row)), 0))
		}
	}
}

// labelAt returns which of some labels, laid side by side, covers a column; or -1.
func labelAt(labels []string, x int) int {
	for i, label := range labels {
		if x >= 0 && x < cells.Width(label) {
			return i
		}
		x -= cells.Width(label)
	}
	return -1
}
