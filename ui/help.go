package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

const helpColumn = 38 // the narrowest that shows every default line whole

func (m *model) openHelp() tea.Cmd {
	m.dialog = &reader{title: "Keys", text: (*model).help, opener: keymap.Help}
	return nil
}

// help lays the keymap's groups out in as many columns as fit.
func (m *model) help(width int) []string {
	var blocks [][]string
	for _, group := range m.keys.Groups() {
		keyWidth := 5
		for _, binding := range group.Bindings {
			keyWidth = max(keyWidth, cells.Width(binding.Label()))
		}
		block := []string{m.theme.Strong.Draw(group.Title)}
		for _, binding := range group.Bindings {
			if len(binding.Keys) > 0 {
				block = append(block, m.theme.Key.Draw(cells.Fit(binding.Label(), keyWidth))+"  "+binding.Help)
			}
		}
		blocks = append(blocks, block)
	}
	blocks = append(blocks, []string{
		m.theme.Strong.Draw("Signs"),
		m.theme.Accent.Draw("•") + " unread   " + m.theme.Key.Draw("■") + " marked   " + m.theme.Good.Draw("✓") + " acted on",
		m.theme.Bad.Draw("sec") + " a security failure",
		m.theme.Bad.Draw("▃▇") + " failures on a day",
		m.theme.Dim.Draw("▁") + " none that day   " + m.theme.Dim.Draw(".") + " no run",
	})
	columns := max(min(width/helpColumn, 3), 1)
	return flow(blocks, columns, min(width/columns, 50))
}

// flow fills columns of about equal height with whole blocks.
func flow(blocks [][]string, count, width int) []string {
	total := 0
	for _, block := range blocks {
		total += len(block) + 1
	}
	columns, height, done := make([][]string, count), 0, 0
	for _, block := range blocks {
		at := (done + len(block)/2) * count / total
		columns[at] = append(append(columns[at], block...), "")
		height, done = max(height, len(columns[at])-1), done+len(block)+1
	}
	lines := cells.Window(columns[0], 0, height)
	for i, column := range columns[1:] {
		lines = cells.Beside(lines, (i+1)*width-1, " ", cells.Window(column, 0, height))
	}
	return lines
}
