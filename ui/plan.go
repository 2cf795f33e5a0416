package ui

import (
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// planDialog shows what will be sent and what is skipped, and sends only on the open key.
type planDialog struct {
	title   string
	loading bool
	entered bool // enter came while it was loading
	items   []planItem
	cursor  int
}

type planItem struct {
	action triage.Action // as it was planned
	on     bool
}

func (d *planDialog) add(action triage.Action) {
	d.items = append(d.items, planItem{action, action.Status == triage.Planned})
}

// sendable returns the action to submit, which for a skipped one is its override.
func (item planItem) sendable() (triage.Action, error) {
	switch a := item.action; {
	case a.Status == triage.Planned:
		return a, nil
	case a.Kind == triage.Rekick:
		return a.Override()
	}
	return triage.Action{}, fmt.Errorf("it cannot be sent: %s", item.action.Detail)
}

func (m *model) openRekickPlan(title string, runs []triage.RunRef) tea.Cmd {
	listed := map[triage.RunRef]bool{}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run triage.RunRef) bool {
		twice := listed[run]
		listed[run] = true
		return twice
	})
	d := &planDialog{title: title, loading: true}
	m.dialog = d
	ctx, b := m.ctx, m.backend
	return func() tea.Msg {
		plans, err := b.PlanRekicks(ctx, runs, false)
		return reply(func(m *model) tea.Cmd {
			if err != nil && m.dialog == d {
				m.dialog = nil
				m.fail(err)
			}
			d.loading = false
			for _, plan := range plans {
				d.add(plan)
			}
			if d.entered && m.dialog == d {
				d.send(m)
			}
			return nil
		})
	}
}

func (d *planDialog) takesText() bool { return false }

func (d *planDialog) scroll(_ *model, by int) { d.cursor = clamp(d.cursor+by, len(d.items)) }

func (d *planDialog) press(m *model, key tea.KeyMsg) tea.Cmd {
	action := m.keys.Action(key.String())
	step, moves := stepOf(action, 10)
	switch {
	case action == keymap.Back || action == keymap.Quit:
		m.dialog = nil
	case action == keymap.Undo && len(m.inFlight()) > 0:
		return m.undo()
	case d.loading && action == keymap.Open:
		d.entered = true
	case d.loading:
		m.warn("The plan is not ready yet.")
	case moves:
		d.scroll(m, step)
	case action == keymap.Mark:
		if _, err := d.items[d.cursor].sendable(); err != nil {
			m.refuse(err)
		} else {
			d.items[d.cursor].on = !d.items[d.cursor].on
		}
	case action == keymap.MarkAll: // never overrides a skip: that takes a look at each
		on := len(d.chosen()) == 0
		for i, item := range d.items {
			d.items[i].on = on && item.action.Status == triage.Planned
		}
	case action == keymap.Open:
		d.send(m)
	default:
		m.say("%s sends the plan and %s cancels it.", m.key(keymap.Open), m.key(keymap.Back))
	}
	return nil
}

func (d *planDialog) chosen() []triage.Action {
	var chosen []triage.Action
	for _, item := range d.items {
		if !item.on {
			continue
		}
		if action, err := item.sendable(); err == nil {
			chosen = append(chosen, action)
		}
	}
	return chosen
}

func (d *planDialog) send(m *model) {
	chosen := d.chosen()
	if len(chosen) == 0 {
		m.warn("Nothing is turned on; %s turns a line on, where that is allowed.", m.key(keymap.Mark))
	} else if m.submitAll(chosen) {
		m.dialog = nil
		clear(m.marks)
	}
}

func (d *planDialog) draw(m *model, width, height int) (string, []string) {
	if d.loading {
		return d.title, []string{m.theme.Dim.Draw("Planning…")}
	}
	total := []string{d.total(m)}
	notes := min(3, max(height-3, 0))
	listed := min(len(d.items), max(height-1-notes, 1))
	top := clamp(d.cursor-listed/2, len(d.items)-listed+1)
	var lines []string
	for i := top; i < top+listed; i++ {
		lines = append(lines, m.listLine(d.line(m, d.items[i], width-1), i == d.cursor, width))
	}
	p := &page{m: m, room: width}
	about := cells.Window(cells.Head(p.aboutItem(d.items[d.cursor]), notes, width), 0, notes)
	title := d.title
	if listed < len(d.items) {
		title += fmt.Sprintf(" · %d/%d", d.cursor+1, len(d.items))
	}
	return title, slices.Concat(total, lines, about)
}

func (d *planDialog) total(m *model) string {
	chosen := d.chosen()
	var cost time.Duration
	for _, action := range chosen {
		cost += action.Cost
	}
	parts := []string{m.theme.Strong.Draw(fmt.Sprintf("%d to send", len(chosen)))}
	if left := len(d.items) - len(chosen); left > 0 {
		parts = append(parts, fmt.Sprintf("%d left out", left))
	}
	if warned := count(chosen, func(a triage.Action) bool { return len(a.Warnings) > 0 }); warned > 0 {
		parts = append(parts, m.theme.Warn.Draw(fmt.Sprintf("%d with a warning", warned)))
	}
	if cost > 0 {
		parts = append(parts, "about "+runnerTime(cost)+" of runner time")
	}
	return cells.Join(" · ", parts...)
}

func (d *planDialog) line(m *model, item planItem, width int) string {
	a := item.action
	box, text, end := "[ ] ", a.Summary, ""
	if len(m.board.Sources) > 1 {
		text = m.shortRepo(a.Repo) + ": " + text
	}
	switch {
	case item.on && a.Status != triage.Planned:
		box, end = "[x] ", m.theme.Warn.Draw("overrides "+spaced(a.Reason))
	case a.Status != triage.Planned:
		text, end = m.theme.Dim.Draw(text), m.theme.Warn.Draw(cells.Join(": ", "skip", spaced(a.Reason)))
		if _, err := item.sendable(); err != nil {
			box = " -  "
		}
	default:
		if item.on {
			box = "[x] "
		}
		if len(a.Warnings) > 0 {
			end = m.theme.Warn.Draw("! ")
		}
		if a.Cost > 0 {
			end += m.theme.Dim.Draw(runnerTime(a.Cost))
		}
	}
	return cells.Spread(box+text, " "+end, min(width, 110))
}

// aboutItem gives every reason for a skip, since one toggle overrides them all.
func (p *page) aboutItem(item planItem) []string {
	a := item.action
	if a.Status == triage.Planned {
		return p.effect(a, nil)
	}
	reasons := sentence(a.Detail)
	if len(a.Skips) > 0 {
		reasons = ""
		for _, skip := range a.Skips {
			reasons = cells.Join(" ", reasons, sentence(skip.Detail))
		}
	}
	return p.item(p.m.theme.Warn.Draw("! "), reasons, caution)
}

func (d *planDialog) hints(m *model) []hint {
	return []hint{
		m.hint(keymap.Open, fmt.Sprintf("send %d", len(d.chosen()))), m.hint(keymap.Mark, "toggle"), m.hint(keymap.MarkAll, "all or none"),
		m.pairHint(keymap.Down, keymap.Up, "move"), m.hint(keymap.Back, "cancel"),
	}
}
