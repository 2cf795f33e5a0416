package ui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// dialog covers the bottom of the screen and takes every key until it closes.
type dialog interface {
	press(m *model, key tea.KeyMsg) tea.Cmd
	// takesText reports whether pasted text has somewhere to go.
	takesText() bool
	draw(m *model, width, height int) (title string, lines []string)
	hints(m *model) []hint
}

// scroller is a dialog that the mouse wheel moves.
type scroller interface {
	scroll(m *model, by int)
}

// dialogRoom returns the size inside a dialog's border. A low window has no bottom border.
func (m *model) dialogRoom() (width, height int) {
	height = m.layout.body.height - 1
	if m.height >= roomyHeight {
		height--
	}
	return m.width - 4, height
}

func (m *model) drawDialog() []string {
	width, height := m.dialogRoom()
	title, lines := m.dialog.draw(m, width, height)
	border, ink := lipgloss.RoundedBorder(), m.theme.Accent
	title = padded(cells.Clip(title, width-2))
	sheet := []string{ink.Draw(border.TopLeft+border.Top) + m.theme.Strong.Draw(title) +
		ink.Draw(cells.Repeat(border.Top, width+1-cells.Width(title))+border.TopRight)}
	for _, line := range lines[:min(len(lines), height)] {
		sheet = append(sheet, ink.Draw(border.Left)+" "+cells.Fit(line, width)+" "+ink.Draw(border.Right))
	}
	if m.height >= roomyHeight {
		sheet = append(sheet, ink.Draw(border.BottomLeft+cells.Repeat(border.Bottom, width+2)+border.BottomRight))
	}
	return sheet
}

// around returns at most height lines, among them the one at cursor.
func around(lines []string, cursor, height int) []string {
	height = min(max(height, 1), len(lines))
	top := max(min(cursor-height/2, len(lines)-height), 0)
	return lines[top : top+height]
}

func clamp(index, length int) int { return max(min(index, length-1), 0) }

// menu asks for one of a few choices.
type menu struct {
	title   string
	choices []string
	cursor  int
	choose  func(m *model, choice int) tea.Cmd
}

func (d *menu) takesText() bool { return false }

func (d *menu) scroll(_ *model, by int) { d.cursor = clamp(d.cursor+by, len(d.choices)) }

func (d *menu) press(m *model, key tea.KeyMsg) tea.Cmd {
	action := m.keys.Action(key.String())
	if step, ok := stepOf(action, len(d.choices)); ok {
		d.scroll(m, step)
		return nil
	}
	switch action {
	case keymap.Back, keymap.Quit:
		m.dialog = nil
	case keymap.Open:
		m.dialog = nil
		return d.choose(m, d.cursor)
	default:
		m.say("%s chooses and %s cancels.", m.key(keymap.Open), m.key(keymap.Back))
	}
	return nil
}

func (d *menu) draw(m *model, width, height int) (string, []string) {
	lines := make([]string, len(d.choices))
	for i, choice := range d.choices {
		lines[i] = m.listLine(choice, i == d.cursor, width)
	}
	return d.title, around(lines, d.cursor, height)
}

func (d *menu) hints(m *model) []hint {
	return []hint{m.hint(keymap.Open, "choose"), m.pairHint(keymap.Down, keymap.Up, "move"), m.hint(keymap.Back, "cancel")}
}

// reader shows a text that scrolls.
type reader struct {
	title  string
	text   func(m *model, width int) []string
	opener keymap.Action // closes it again
	top    int
}

func (d *reader) takesText() bool { return false }

func (d *reader) scroll(m *model, by int) {
	width, height := m.dialogRoom()
	d.top = clamp(d.top+by, len(d.text(m, width))-height+1)
}

func (d *reader) press(m *model, key tea.KeyMsg) tea.Cmd {
	action := m.keys.Action(key.String())
	_, height := m.dialogRoom()
	if step, ok := stepOf(action, max(height-1, 1)); ok {
		d.scroll(m, step)
		return nil
	}
	switch {
	case action == keymap.Back, action == keymap.Quit, action == keymap.Open, action != "" && action == d.opener:
		m.dialog = nil
	case action == keymap.Sync:
		return m.syncNow()
	case action == keymap.Undo && len(m.inFlight()) > 0:
		return m.undo()
	default:
		m.say("Close this with %s first.", m.key(keymap.Back))
	}
	return nil
}

func (d *reader) draw(m *model, width, height int) (string, []string) {
	lines := d.text(m, width)
	top := clamp(d.top, len(lines)-height+1)
	if below := len(lines) - top - height; below > 0 {
		return fmt.Sprintf("%s · %d more ↓", d.title, below), lines[top:]
	}
	return d.title, lines[top:]
}

func (d *reader) hints(m *model) []hint {
	return []hint{m.pairHint(keymap.Down, keymap.Up, "scroll"), m.hint(keymap.Back, "close")}
}
