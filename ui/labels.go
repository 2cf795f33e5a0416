package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// labelPicker adds and removes single labels.
type labelPicker struct {
	target  target
	present []string // on every issue of the target
	labels  []string // those first, then the repository's others
	loading bool
	problem error
	toggled []string
	input   input
	cursor  int
	aimed   bool // the person has typed or moved, so the highlighted label is their choice
}

func (m *model) openLabels(t target) tea.Cmd {
	if !m.needIssue(t) {
		return nil
	}
	d := &labelPicker{target: t, loading: true, input: m.newInput("type to search", "")}
	issues := slices.DeleteFunc(slices.Clone(t.rows), func(row triage.Row) bool { return row.Issue == nil })
	for _, label := range issues[0].Issue.Labels {
		if !slices.ContainsFunc(issues, func(row triage.Row) bool { return !slices.Contains(row.Issue.Labels, label) }) {
			d.present = append(d.present, label)
		}
	}
	d.labels = slices.Clone(d.present)
	m.dialog = d
	ctx, b, repo := m.ctx, m.backend, issues[0].Repo
	return func() tea.Msg {
		labels, err := b.Labels(ctx, repo)
		return reply(func(*model) tea.Cmd {
			d.loading, d.problem = false, err
			for _, label := range labels {
				d.offer(triage.CleanLine(label))
			}
			return nil
		})
	}
}

func (d *labelPicker) knows(label string) bool {
	return slices.ContainsFunc(d.labels, func(known string) bool { return strings.EqualFold(known, label) })
}

func (d *labelPicker) offer(label string) {
	if !d.knows(label) {
		d.labels = append(d.labels, label)
	}
}

// matches returns the labels on offer; the last is the typed text, if no label is named so.
func (d *labelPicker) matches() []string {
	query := d.input.value()
	if query == "" {
		return d.labels
	}
	var matches []string
	for _, match := range fuzzy.Find(query, d.labels) {
		matches = append(matches, match.Str)
	}
	if !d.loading && !d.knows(query) {
		matches = append(matches, query)
	}
	return matches
}

func (d *labelPicker) takesText() bool { return true }

func (d *labelPicker) scroll(_ *model, by int) {
	d.cursor, d.aimed = clamp(d.cursor+by, len(d.matches())), true
}

func (d *labelPicker) press(m *model, key tea.KeyMsg) tea.Cmd {
	switch key = typed(key); key.Type {
	case tea.KeyEsc:
		m.dialog = nil
	case tea.KeyUp, tea.KeyCtrlP:
		d.scroll(m, -1)
	case tea.KeyDown, tea.KeyCtrlN:
		d.scroll(m, 1)
	case tea.KeyTab:
		d.toggle()
	case tea.KeyEnter:
		return d.apply(m)
	default:
		d.input.press(key)
		d.cursor, d.aimed = 0, d.input.value() != ""
	}
	return nil
}

func (d *labelPicker) toggle() {
	matches := d.matches()
	if len(matches) == 0 {
		return
	}
	label := matches[clamp(d.cursor, len(matches))]
	if at := slices.Index(d.toggled, label); at >= 0 {
		d.toggled = slices.Delete(d.toggled, at, at+1)
	} else {
		d.toggled = append(d.toggled, label)
	}
	d.offer(label)
	d.input.field.Reset()
	d.cursor, d.aimed = slices.Index(d.labels, label), false
}

func (d *labelPicker) apply(m *model) tea.Cmd {
	if d.loading && d.input.value() != "" {
		m.warn("The repository's labels have not arrived yet.")
		return nil
	}
	if d.input.value() != "" || d.aimed && len(d.toggled) == 0 {
		d.toggle()
	}
	if len(d.toggled) == 0 {
		m.warn("No label is chosen: type to search, or toggle one with tab.")
		return nil
	}
	var add, remove []string
	for _, label := range d.toggled {
		if slices.Contains(d.present, label) {
			remove = append(remove, label)
		} else {
			add = append(add, label)
		}
	}
	m.dialog = nil
	return m.act(d.target, "Label", func(row triage.Row) (triage.Action, error) { return m.board.PlanLabels(row, add, remove) })
}

func (d *labelPicker) draw(m *model, width, height int) (string, []string) {
	lines := []string{d.input.draw(m, width)}
	if d.loading {
		lines = append(lines, m.theme.Dim.Draw("Reading the repository's labels…"))
	} else if d.problem != nil {
		lines = append(lines, m.theme.Warn.Draw(sentence(d.problem.Error())))
	}
	var choices []string
	for i, label := range d.matches() {
		present, toggled := slices.Contains(d.present, label), slices.Contains(d.toggled, label)
		line := "[ ] " + label
		if present != toggled {
			line = "[x] " + label
		}
		switch {
		case toggled && present:
			line += m.theme.Bad.Draw("  will be removed")
		case toggled:
			line += m.theme.Good.Draw("  will be added")
		case !d.knows(label):
			line += m.theme.Warn.Draw("  a new label")
		}
		choices = append(choices, m.listLine(line, i == d.cursor, width))
	}
	room := max(min(height-len(lines), 9), 1)
	return "Labels of " + d.target.name(), append(lines, cells.Window(around(choices, d.cursor, room), 0, room)...)
}

func (d *labelPicker) hints(*model) []hint {
	return []hint{{"enter", "apply"}, {"tab", "toggle and go on"}, {"↑ ↓", "move"}, {"esc", "cancel"}}
}
