package ui

import (
	"strings"

	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

const (
	minWidth, minHeight = 20, 5
	sideBySideWidth     = 160 // from here on the detail is beside the list
	roomyHeight         = 12  // below this the rule under the header is left out
)

type rect struct{ x, y, width, height int }

func (r rect) holds(x, y int) bool {
	return x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

// layout is where the panes are. A pane that is not shown has no height.
type layout struct {
	body, list, tabs, detail rect
	status                   []string
}

func (m *model) tooSmall() bool { return m.width < minWidth || m.height < minHeight }

// arrange fits every pane to the window and to what it now holds.
func (m *model) arrange() {
	if m.tooSmall() {
		return
	}
	top := 1
	if m.height >= roomyHeight {
		top = 2
	}
	l := layout{status: m.statusLines(min(max(m.height/4, 1), 6))}
	l.body = rect{0, top, m.width, m.height - top - len(l.status) - 1}
	pane := l.body
	switch {
	case m.view == healthView:
	case m.listLength() == 0:
		m.detail.zoomed = false
		l.list, pane = l.body, rect{}
	case m.detail.zoomed:
	case l.body.height < 3: // no room for a line of detail
		l.list, pane = l.body, rect{}
	case m.width >= sideBySideWidth:
		l.list = rect{0, top, min(m.width*12/25, 120), l.body.height}
		pane.x, pane.width = l.list.width+1, m.width-l.list.width-1
	default:
		l.list = rect{0, top, m.width, m.stackedListHeight(l.body.height)}
		pane.y, pane.height = top+l.list.height, l.body.height-l.list.height
	}
	if pane.height > 0 {
		l.tabs = rect{pane.x, pane.y, pane.width, 1}
		l.detail = rect{pane.x, pane.y + 1, pane.width, pane.height - 1}
	}
	m.layout = l
	if rows := m.rows(); rows != nil && l.list.height > 0 {
		rows.SetHeight(l.list.height)
	} else if l.list.height > 0 {
		m.journal.SetHeight(l.list.height)
	}
	m.arrangeDetail()
}

// stackedListHeight does not depend on the messages, so the list holds still;
// it gives way only to the selected row's options.
func (m *model) stackedListHeight(body int) int {
	share := (m.height - 7) * 3 / 8
	if m.view == journalView {
		share = (m.height - 4) * 3 / 5
	}
	needed := 2
	if row, ok := m.selected(); ok && m.showing(summaryTab) {
		needed += len(m.choices(row, m.width, min(body, digitCount+4)).lines)
	}
	return max(min(m.listLength(), share, body-needed), 1)
}

// View draws exactly as many lines as the window has, none wider than it.
func (m *model) View() string {
	if m.tooSmall() {
		return strings.Join(cells.Window([]string{cells.Clip("Window too small", m.width)}, 0, m.height), "\n")
	}
	lines := m.header()[:m.layout.body.y]
	body := m.body()
	if m.dialog != nil {
		sheet := m.drawDialog()
		copy(body[len(body)-len(sheet):], sheet)
	}
	lines = append(append(append(lines, body...), m.layout.status...), m.footer())
	for i, line := range lines {
		lines[i] = cells.Clip(line, m.width)
	}
	return strings.Join(lines, "\n")
}

func (m *model) body() []string {
	l := m.layout
	var list, pane []string
	if l.list.height > 0 {
		list = cells.Window(m.listLines(), 0, l.list.height)
	}
	if l.tabs.height > 0 {
		pane = append([]string{m.tabBar()}, cells.Window(m.detailLines(), 0, l.detail.height)...)
	}
	if l.tabs.x > 0 {
		return cells.Beside(list, l.list.width, m.theme.Rule.Draw("│"), pane)
	}
	return append(list, pane...)
}

func (m *model) listLines() []string {
	switch {
	case m.listLength() == 0:
		return m.emptyLines()
	case m.view == journalView:
		return m.journalLines()
	}
	return m.rowLines()
}
