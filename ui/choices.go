package ui

import (
	"fmt"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

const digitCount = 9

// choices is the part of the Summary that never scrolls away: the options and what they set off.
type choices struct {
	lines   []string
	offered int // how many options are on screen, and so answer to their digit
}

func (m *model) choices(row triage.Row, width, height int) choices {
	issue := row.Issue
	if issue == nil || height <= 0 {
		return choices{}
	}
	p := m.pageOf(width)
	label := "Decide"
	if p.margin == 0 {
		label = "" // the digits say it, and the line is needed
	}
	offered := 0
	switch {
	case len(issue.Options) > 0:
		var lines []string
		lines, offered = p.options(row, height)
		p.field(label, lines)
	case issue.Decision != nil:
		p.field("Decided", cells.Head(p.text(m.decisionWords(issue.Decision), good), 3, p.room))
	case issue.Settled != "":
		p.field("Settled", p.text(issue.Settled, good))
	case row.InInbox && slices.ContainsFunc(issue.Why, func(why triage.Why) bool { return why != triage.BlockedRerun }):
		does := "records a decision in your own words; the thread lists no options"
		if issue.Prior != nil {
			does = "repeats the earlier decision, or records another"
		}
		p.field(label, p.led(m.theme.Key.Draw(m.key(keymap.Decide)), does))
	}
	if len(p.lines) > 0 && height-len(p.lines) >= 8 {
		p.lines = append([]string{" " + m.theme.Rule.Draw(cells.Repeat("╌", width-2))}, p.lines...)
	}
	return choices{p.lines[:min(len(p.lines), height)], offered}
}

// options shows each option in full if that leaves room for the rest of the
// Summary, else cut short, and drops the last ones only when nothing else helps.
func (p *page) options(row triage.Row, height int) (lines []string, offered int) {
	options := row.Issue.Options
	effect := p.effect(p.m.board.PlanDecision(row, triage.Decision{Option: options[0].Key, Mode: triage.Build}))
	offered = min(len(options), digitCount)
	if offered+len(effect) > height {
		effect = cells.Head(effect, max(height-offered, min(2, height-1)), p.room)
		offered = min(offered, height-len(effect))
	}
	if len(effect) == 0 && height < 2 {
		return p.text(p.m.key(keymap.Decide)+" lists options", caution)[:1], 0
	}
	if more := len(options) - offered; more > 0 && offered+len(effect) < height {
		effect = append(p.text(fmt.Sprintf("%d more under %s", more, p.m.key(keymap.Decide)), quiet)[:1], effect...)
	}
	for each := 4; each >= 1; each-- {
		lines = nil
		for i, option := range options[:offered] {
			text := option.Text
			if option.Key != strconv.Itoa(i+1) {
				text = "(" + option.Key + ") " + text
			}
			wrapped := cells.Head(cells.Wrap(text, p.room-3), each, p.room-3)
			lines = append(lines, cells.Hang(p.m.theme.Key.Draw(strconv.Itoa(i+1))+"  ", wrapped)...)
		}
		if len(lines)+len(effect) <= height*3/5 {
			break
		}
	}
	return append(lines, effect...), offered
}

// effect says what a plan will set off, or why there is no plan.
func (p *page) effect(plan triage.Action, err error) []string {
	if err != nil {
		return p.item("! ", sentence(err.Error()), caution)
	}
	var lines []string
	if plan.Effect != "" {
		lines = p.item(p.m.theme.Note.Draw("→ "), plan.Effect, aside)
	}
	return append(lines, p.items(p.m.theme.Warn.Draw("! "), plan.Warnings, caution)...)
}

func (m *model) decisionWords(d *triage.Decision) string {
	text := d.Text
	if d.Option != "" {
		text = "option " + d.Option + ": " + text
	}
	mode := ""
	if d.Mode != triage.Build {
		mode = string(d.Mode)
	}
	return triage.CleanLine(cells.Join(" · ", text, d.Note, mode, fmt.Sprintf("@%s %s", d.By, m.ago(d.At))))
}

// pickOption records the option at a position from 1, if the person can see it.
func (m *model) pickOption(position int) tea.Cmd {
	row, ok := m.selected()
	switch {
	case !ok:
		m.needRow()
	case m.marksOthers(row):
	case row.Issue != nil && len(row.Issue.Options) == 0 && row.Issue.Decision != nil:
		m.warn("#%d is already decided; %s changes the decision.", row.Issue.Number, m.key(keymap.Decide))
	case row.Issue == nil || len(row.Issue.Options) == 0:
		m.warn("This row offers no options; %s records a decision in your own words.", m.key(keymap.Decide))
	case position > len(row.Issue.Options):
		m.warn("There is no option %d: #%d offers %d.", position, row.Issue.Number, len(row.Issue.Options))
	case m.detail.tab != summaryTab:
		m.detail.tab = summaryTab
		m.warn("Nothing recorded yet: here are the options. Press %d again to pick it.", position)
	case position > m.detail.choices.offered:
		m.warn("Option %d is off screen; %s lists all.", position, m.key(keymap.Decide))
	default:
		m.submit(m.board.PlanDecision(row, triage.Decision{Option: row.Issue.Options[position-1].Key, Mode: triage.Build}))
	}
	return nil
}

// marksOthers says so when a decision could be taken for one on the marked rows.
func (m *model) marksOthers(selected triage.Row) bool {
	others := slices.ContainsFunc(m.marked(), func(row triage.Row) bool { return row.Key != selected.Key })
	if others {
		m.warn("A decision is for one row only; %s clears the marks.", m.key(keymap.Back))
	}
	return others
}
