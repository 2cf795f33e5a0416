package ui

import (
	"fmt"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// notice is a message above the footer.
type notice struct {
	tone tone
	text string
}

func (m *model) say(format string, args ...any) {
	m.notice = notice{neutral, fmt.Sprintf(format, args...)}
}

func (m *model) warn(format string, args ...any) {
	m.notice = notice{caution, fmt.Sprintf(format, args...)}
}

// refuse says why a key cannot act.
func (m *model) refuse(why error) { m.notice = notice{caution, sentence(why.Error())} }

func (m *model) fail(err error) { m.notice = notice{bad, sentence(err.Error())} }

// statusLines draws the rule above the footer. One short message sits in the rule itself.
func (m *model) statusLines(limit int) []string {
	alert := m.alert
	if alert.text != "" {
		alert.text += fmt.Sprintf(" (%s dismisses)", m.key(keymap.Back))
	}
	var lines []string
	notices := []notice{m.progress(), m.notice, alert}
	left := count(notices, func(n notice) bool { return n.text != "" })
	for _, n := range notices {
		if n.text == "" {
			continue
		}
		left--
		sign := map[tone]string{good: "✓ ", caution: "! ", bad: "✗ "}[n.tone]
		room := m.width - 2 - cells.Width(sign)
		wrapped := cells.Head(cells.Wrap(triage.CleanLine(n.text), room), max(limit-len(lines)-left, 1), room)
		lines = append(lines, m.ink(n.tone).Each(cells.Hang(" "+sign, wrapped))...)
	}
	switch {
	case len(lines) == 1:
		return []string{m.rule(lines[0]+" ", "", m.width)}
	case len(lines) >= limit:
		return lines[:limit]
	}
	return append([]string{m.rule("", "", m.width)}, lines...)
}

// rule draws a horizontal line with some text set into each end. The right one gives way first.
func (m *model) rule(left, right string, width int) string {
	if cells.Width(left)+cells.Width(right)+2 > width {
		right = ""
	}
	dash := m.theme.Rule.Draw("─")
	if cells.Width(left)+2 > width {
		return cells.Clip(left, width)
	}
	return dash + left + m.theme.Rule.Draw(cells.Repeat("─", width-2-cells.Width(left)-cells.Width(right))) + right + dash
}

func padded(text string) string {
	if text == "" {
		return ""
	}
	return " " + text + " "
}
