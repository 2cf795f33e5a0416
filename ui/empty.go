package ui

import (
	"fmt"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// emptyLines says why a list is empty and what to do next. It calls that good news only on complete data.
func (m *model) emptyLines() []string {
	title, next := m.emptyWords()
	width := min(m.width-4, 72)
	lines := append(m.ink(title.tone).Each(cells.Wrap(title.text, width)), m.theme.Dim.Each(cells.Wrap(next, width))...)
	for i, line := range lines {
		lines[i] = cells.Repeat(" ", (m.width-cells.Width(line))/2) + line
	}
	return append(make([]string, max((m.layout.list.height-len(lines))/3, 0)), lines...)
}

// blank reports whether an empty list is on view for want of data. It then shows why a sync failed.
func (m *model) blank() bool {
	return m.rows() != nil && m.listLength() == 0 && m.query == "" && !m.everSynced()
}

func (m *model) emptyWords() (title notice, next string) {
	all := m.board.Failures
	if m.view == inboxView {
		all = m.board.Inbox
	}
	hidden := ""
	if n := count(all, func(row triage.Row) bool { return row.Snooze != nil }); n > 0 {
		hidden = fmt.Sprintf("The filter is:snoozed shows %d more. ", n)
	}
	if n := count(all, func(row triage.Row) bool { return row.InInbox && row.Issue.Dormant }); n > 0 {
		hidden += fmt.Sprintf("The filter is:dormant shows %d more. ", n)
	}
	switch {
	case m.view == journalView:
		return notice{neutral, "Nothing has been done yet."}, "Re-kicks, decisions and labels are listed here, with how they turned out."
	case m.query != "":
		return notice{neutral, "No row matches " + m.query}, hidden + m.key(keymap.Back) + " clears the filter."
	case m.refresh.syncing && !m.news.loaded:
		return notice{busy, "Reading from GitHub…"}, "Rows appear as they arrive."
	case m.refresh.syncErr != nil && m.blank():
		return notice{bad, sentence(m.refresh.syncErr.Error())}, m.key(keymap.Sync) + " tries again."
	case !m.everSynced() && m.opts.Offline:
		return notice{caution, "Nothing is cached yet."}, "Start once without --offline."
	case !m.complete():
		return notice{caution, "Nothing here, but the data is incomplete."}, hidden + m.key(keymap.Sources) + " shows what is missing."
	case m.view == inboxView:
		return notice{good, "✓ Nothing waits for you."}, hidden + m.key(keymap.NextView) + " shows the failures."
	}
	return notice{good, "✓ No failures."}, hidden + m.key(keymap.Sources) + " shows what was read."
}
