package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// decideDialog takes a decision: the person's own words, or an option or the earlier decision with a note.
type decideDialog struct {
	row     triage.Row // as it was read, so that the outbox notices if the thread has moved on
	answers []answer   // the first is for own words
	cursor  int
	mode    triage.Mode
	input   input
}

type answer struct {
	label    string
	decision triage.Decision
}

// openDecision starts on own words, so that d and enter alone decide nothing.
func (m *model) openDecision(target) tea.Cmd {
	row, _ := m.selected()
	if m.marksOthers(row) || !m.needIssue(target{rows: []triage.Row{row}}) {
		return nil
	}
	d := &decideDialog{row: row, mode: triage.Build, input: m.newInput("", ""), answers: []answer{{label: "In my own words"}}}
	for _, option := range row.Issue.Offered {
		d.answers = append(d.answers, answer{option.Key + ". " + option.Text, triage.Decision{Option: option.Key}})
	}
	if prior := row.Issue.Prior; prior != nil {
		d.answers = append(d.answers, answer{fmt.Sprintf("As @%s decided before: %s", prior.By, prior.Text), triage.Decision{Text: prior.Text}})
	}
	m.dialog = d
	return nil
}

func modes() []triage.Mode { return []triage.Mode{triage.Build, triage.Hold, triage.Drop} }

// chosen returns the answer meant. Own words that only name an option, such as "2", are that option.
func (d *decideDialog) chosen() int {
	if d.cursor > 0 {
		return d.cursor
	}
	name := strings.TrimPrefix(strings.ToLower(strings.TrimSuffix(d.input.value(), ".")), "option ")
	options := d.row.Issue.Offered
	if at := slices.IndexFunc(options, func(o triage.Option) bool { return strings.EqualFold(o.Key, name) }); at >= 0 {
		return at + 1
	}
	if position, err := strconv.Atoi(name); err == nil && position > 0 && position <= len(options) {
		return position
	}
	return 0
}

func (d *decideDialog) decision() triage.Decision {
	decision := d.answers[d.chosen()].decision
	decision.Mode = d.mode
	if d.chosen() == 0 {
		decision.Text = d.input.value()
	} else if d.cursor > 0 {
		decision.Note = d.input.value()
	}
	return decision
}

func (d *decideDialog) takesText() bool { return true }

func (d *decideDialog) scroll(_ *model, by int) {
	from := d.chosen()
	if from != d.cursor { // the text named an option, and is no note
		d.input.field.Reset()
	}
	d.cursor = clamp(from+by, len(d.answers))
}

func (d *decideDialog) press(m *model, key tea.KeyMsg) tea.Cmd {
	switch key = typed(key); key.Type {
	case tea.KeyEsc:
		m.dialog = nil
	case tea.KeyUp, tea.KeyCtrlP:
		d.scroll(m, -1)
	case tea.KeyDown, tea.KeyCtrlN:
		d.scroll(m, 1)
	case tea.KeyTab:
		d.mode = modes()[(slices.Index(modes(), d.mode)+1)%len(modes())]
	case tea.KeyShiftTab:
		d.mode = modes()[(slices.Index(modes(), d.mode)+len(modes())-1)%len(modes())]
	case tea.KeyEnter:
		if d.cursor == 0 && d.input.value() == "" {
			m.warn("Type the decision, or choose an answer with the arrows.")
		} else if m.submit(m.board.PlanDecision(d.row, d.decision())) {
			m.dialog = nil
		}
	default:
		d.input.press(key)
	}
	return nil
}

func (d *decideDialog) draw(m *model, width, height int) (string, []string) {
	in, preview := d.input, d.decision()
	in.placeholder = "a note, if you like"
	if d.chosen() == 0 {
		in.placeholder = "your decision"
		if preview.Text == "" {
			preview.Text = in.placeholder
		}
	}
	work := m.theme.Dim.Draw("The work: ")
	for _, mode := range modes() {
		if mode == d.mode {
			work += m.theme.Active.Draw("[" + string(mode) + "]")
		} else {
			work += padded(string(mode))
		}
	}
	p := &page{m: m, room: width}
	effect := cells.Head(p.effect(m.board.PlanDecision(d.row, preview)), max(height-3, 0), width)
	var answers []string
	at := 0
	for i, a := range d.answers {
		limit := 2
		if i == d.chosen() {
			at, limit = len(answers), 4
		}
		for _, line := range cells.Head(cells.Wrap(triage.CleanLine(a.label), width-1), limit, width-1) {
			answers = append(answers, m.listLine(line, i == d.chosen(), width))
		}
	}
	title := fmt.Sprintf("Decide #%d %s", d.row.Issue.Number, d.row.Title())
	return title, slices.Concat(around(answers, at, height-2-len(effect)), []string{in.draw(m, width), work}, effect)
}

func (d *decideDialog) hints(*model) []hint {
	return []hint{{"enter", "record"}, {"↑ ↓", "answer"}, {"tab", "build, hold or drop"}, {"esc", "cancel"}}
}
