package ui

import (
	"fmt"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// hint is a key and what it does now.
type hint struct{ key, does string }

func (m *model) hint(action keymap.Action, does string) hint { return hint{m.keys.Key(action), does} }

func (m *model) pairHint(first, second keymap.Action, does string) hint {
	return hint{cells.Join(" ", m.keys.Key(first), m.keys.Key(second)), does}
}

// footer shows as many hints as fit, and always the last: the way to help, or out of a dialog.
func (m *model) footer() string {
	var drawn []string
	for _, h := range m.hints() {
		if h.key != "" {
			drawn = append(drawn, m.theme.Key.Draw(h.key)+" "+m.theme.Dim.Draw(h.does))
		}
	}
	if len(drawn) == 0 {
		return ""
	}
	last := drawn[len(drawn)-1]
	room := m.width - cells.Width(last) - 3
	if cells.Width(drawn[0]) > room {
		return " " + last
	}
	return " " + cells.Join("  ", fitting("  ", room, drawn[:len(drawn)-1]), last)
}

func (m *model) hints() []hint {
	if m.dialog != nil {
		return m.dialog.hints(m)
	}
	var hints []hint
	if len(m.inFlight()) > 0 {
		hints = append(hints, m.hint(keymap.Undo, "undo"))
	}
	if m.detail.zoomed {
		hints = append(hints, m.hint(keymap.Back, "back"))
	}
	return append(append(hints, m.viewHints()...),
		m.hint(keymap.NextView, "view"), m.hint(keymap.Quit, "quit"), m.hint(keymap.Help, "help"))
}

func (m *model) viewHints() []hint {
	tabs := m.pairHint(keymap.PrevTab, keymap.NextTab, "tab")
	switch {
	case m.view == healthView:
		return []hint{m.pairHint(keymap.Down, keymap.Up, "scroll"), {tabs.key, "period"}, m.hint(keymap.HandOff, "hand-off")}
	case m.listLength() == 0 && m.query != "":
		return []hint{m.hint(keymap.Filter, "filter"), m.hint(keymap.Back, "clear")}
	case m.listLength() == 0:
		return []hint{m.hint(keymap.Sync, "sync"), m.hint(keymap.Sources, "gaps"), m.hint(keymap.HandOff, "hand-off")}
	case m.view == journalView:
		return []hint{m.hint(keymap.Browser, "browser"), m.hint(keymap.RekickBlocked, "all blocked"), m.hint(keymap.HandOff, "hand-off")}
	case len(m.marked()) > 0:
		return []hint{
			m.hint(keymap.Rekick, "re-kick"), m.hint(keymap.Flake, "flake"), m.hint(keymap.Label, "label"), m.hint(keymap.Snooze, "snooze"),
			m.hint(keymap.Merge, "merge"), m.hint(keymap.Back, "unmark"), m.hint(keymap.Comment, "comment"), m.hint(keymap.Close, "close"),
		}
	case m.showing(logTab):
		search := m.hint(keymap.Open, "zoom")
		if m.detail.zoomed {
			search = m.hint(keymap.Filter, "search")
		}
		return []hint{
			search, m.pairHint(keymap.NextError, keymap.PrevError, "error"), m.hint(keymap.Fold, "fold"), m.hint(keymap.Wrap, "wrap"),
			m.hint(keymap.Pager, "pager"), tabs, m.hint(keymap.CopyText, "copy line"), m.hint(keymap.Rekick, "re-kick"),
		}
	case m.showing(runsTab):
		choose := m.detailMoves("choose")
		if m.detail.zoomed {
			choose = []hint{m.hint(keymap.Open, "open run")}
		}
		return append(choose, m.hint(keymap.Rekick, "re-kick this run"), m.hint(keymap.Split, "split off"), tabs, m.hint(keymap.Browser, "browser"))
	case m.showing(threadTab):
		return append(m.detailMoves("scroll"), m.hint(keymap.Comment, "comment"), m.hint(keymap.Decide, "decide"), tabs, m.hint(keymap.Browser, "browser"))
	}
	return m.summaryHints(tabs)
}

func (m *model) detailMoves(does string) []hint {
	if m.detail.zoomed {
		return []hint{m.pairHint(keymap.Down, keymap.Up, does)}
	}
	return []hint{m.pairHint(keymap.ScrollDown, keymap.ScrollUp, does), m.hint(keymap.Open, "zoom")}
}

func (m *model) summaryHints(tabs hint) []hint {
	row, _ := m.selected()
	var hints []hint
	if _, err := m.board.RekickTarget(row); err == nil {
		hints = append(hints, m.hint(keymap.Rekick, "re-kick"))
	}
	switch {
	case row.Issue == nil:
		hints = append(hints, m.hint(keymap.FileIssue, "file issue"))
	case len(row.Issue.Options) > 1:
		hints = append(hints, hint{fmt.Sprintf("1-%d", min(len(row.Issue.Options), digitCount)), "decide"})
	case row.InInbox:
		hints = append(hints, m.hint(keymap.Decide, "decide"))
	}
	if row.Cluster != nil {
		hints = append(hints, m.hint(keymap.Flake, "flake"), m.hint(keymap.RealBug, "bug"))
	}
	if row.InInbox {
		hints = append(hints, m.hint(keymap.RekickBlocked, "all blocked"))
	}
	snooze := "snooze"
	if row.Snooze != nil {
		snooze = "wake"
	}
	return append(hints, tabs, m.hint(keymap.Snooze, snooze), m.hint(keymap.Filter, "filter"), m.hint(keymap.Mark, "mark"),
		m.hint(keymap.Label, "label"), m.hint(keymap.NextUntriaged, "next untriaged"))
}
