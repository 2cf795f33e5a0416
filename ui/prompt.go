package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// input is a line of text being typed. Its cursor does not blink, since that would redraw an idle screen.
type input struct {
	field       textinput.Model
	placeholder string
}

func (m *model) newInput(placeholder, value string) input {
	field := textinput.New()
	field.Prompt = ""
	field.Cursor.Style = m.theme.Cursor
	field.Cursor.SetMode(cursor.CursorStatic)
	field.KeyMap.Paste.SetEnabled(false)
	field.SetValue(value)
	field.Focus()
	return input{field, placeholder}
}

func (in *input) press(key tea.KeyMsg) { in.field, _ = in.field.Update(key) }

func (in *input) value() string { return triage.CleanLine(in.field.Value()) }

func (in *input) draw(m *model, width int) string {
	field := in.field
	if field.Value() == "" {
		return m.theme.Key.Draw("› ") + field.View() + m.theme.Dim.Draw(in.placeholder)
	}
	field.Width = width - 4
	field.SetCursor(field.Position()) // scrolls a long text to the cursor
	return m.theme.Key.Draw("› ") + field.View()
}

// typed makes a pasted key plain text, so that a line end in it sends nothing.
func typed(key tea.KeyMsg) tea.KeyMsg {
	if !key.Paste {
		return key
	}
	text := string(key.Runes)
	switch key.Type {
	case tea.KeyEnter, tea.KeyCtrlJ:
		text = "\n"
	case tea.KeyTab:
		text = " "
	case tea.KeyBackspace:
		return key
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(triage.CleanText(text)), Paste: true}
}

// linePrompt asks for one line, which sends nothing to GitHub.
type linePrompt struct {
	title, guide string
	input        input
	problem      error
	change       func(m *model, text string)
	accept       func(m *model, text string) (tea.Cmd, error)
	cancel       func(m *model)
}

func (d *linePrompt) takesText() bool { return true }

func (d *linePrompt) press(m *model, key tea.KeyMsg) (cmd tea.Cmd) {
	switch key = typed(key); key.Type {
	case tea.KeyEnter:
		if cmd, d.problem = d.accept(m, d.input.value()); d.problem == nil {
			m.dialog = nil
		}
	case tea.KeyEsc:
		if m.dialog = nil; d.cancel != nil {
			d.cancel(m)
		}
	default:
		d.input.press(key)
		if d.problem = nil; d.change != nil {
			d.change(m, d.input.value())
		}
	}
	return cmd
}

func (d *linePrompt) draw(m *model, width, _ int) (string, []string) {
	lines := []string{d.input.draw(m, width)}
	if d.problem != nil {
		return d.title, append(lines, m.theme.Warn.Each(cells.Wrap(sentence(d.problem.Error()), width))...)
	}
	if d.guide != "" {
		lines = append(lines, m.theme.Dim.Each(cells.Wrap(d.guide, width))...)
	}
	return d.title, lines
}

func (d *linePrompt) hints(*model) []hint { return []hint{{"enter", "apply"}, {"esc", "cancel"}} }

// openFilter filters as the person types. In a zoomed log it searches instead.
func (m *model) openFilter() tea.Cmd {
	if m.detail.zoomed && m.showing(logTab) {
		return onLog((*model).openSearch)(m)
	}
	if m.rows() == nil {
		m.warn("The filter is for the Inbox and Failures.")
		return nil
	}
	m.detail.zoomed = false
	query, inbox, failures, board := m.query, m.inbox, m.failures, m.board
	m.dialog = &linePrompt{
		title: "Filter", input: m.newInput("words, or terms such as class:flake", query),
		guide:  "class: state: repo: workflow: branch: label: is:blocked is:snoozed is:dormant is:unread is:security is:red",
		change: func(m *model, text string) { _ = m.setFilter(text) }, // half a term is no mistake yet
		accept: func(m *model, text string) (tea.Cmd, error) { return nil, m.setFilter(text) },
		cancel: func(m *model) {
			_ = m.setFilter(query) // it parsed before
			m.inbox, m.failures = inbox, failures
			if m.board != board {
				m.setBoard(m.board)
			}
		},
	}
	return nil
}

func (m *model) setFilter(query string) error {
	filter, err := triage.ParseFilter(query)
	if err != nil || query == m.query {
		return err
	}
	m.query, m.filter = query, filter
	clear(m.marks)
	m.resetLists(journalView)
	return nil
}

// commentDialog takes a comment of any number of lines.
type commentDialog struct {
	target target
	area   textarea.Model
}

func (m *model) openComment(t target) tea.Cmd {
	if !m.needIssue(t) {
		return nil
	}
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxHeight = "", false, 0
	area.FocusedStyle, area.Cursor.Style = textarea.Style{}, m.theme.Cursor
	area.Cursor.SetMode(cursor.CursorStatic)
	area.KeyMap.Paste.SetEnabled(false)
	area.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter")
	area.Focus()
	d := &commentDialog{t, area}
	d.fit(m)
	m.dialog = d
	return nil
}

func (d *commentDialog) fit(m *model) {
	width, height := m.dialogRoom()
	d.area.SetWidth(width)
	d.area.SetHeight(min(height, 5))
}

func (d *commentDialog) takesText() bool { return true }

func (d *commentDialog) press(m *model, key tea.KeyMsg) tea.Cmd {
	switch key = typed(key); key.String() {
	case "esc":
		m.dialog = nil
	case "enter":
		text := strings.TrimSpace(triage.CleanText(d.area.Value()))
		plan := func(row triage.Row) (triage.Action, error) { return m.board.PlanComment(row, text) }
		switch {
		case text == "":
			m.warn("The comment is empty.")
		case d.target.marked:
			return m.act(d.target, "Comment", plan)
		case m.submit(plan(d.target.rows[0])):
			m.dialog = nil
		}
	default:
		d.fit(m)
		d.area, _ = d.area.Update(key)
		d.area.View() // the area learns its lines only by drawing, and scrolls only in Update
		d.area, _ = d.area.Update(nil)
	}
	return nil
}

func (d *commentDialog) draw(*model, int, int) (string, []string) {
	return "Comment on " + d.target.name(), strings.Split(d.area.View(), "\n")
}

func (d *commentDialog) hints(*model) []hint {
	return []hint{{"enter", "send"}, {"ctrl+j", "new line"}, {"esc", "cancel"}}
}
