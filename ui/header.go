package ui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// header returns the line of views and the rule under it. What is least needed gives way first.
func (m *model) header() []string {
	line, tabs := m.viewTabs()
	for _, tab := range tabs {
		line += tab
	}
	dot := m.theme.Dim.Draw(" · ")
	who := []string{m.ability(), m.viewer()}
	trust := []string{m.freshness(), m.completeness()}
	if m.width < 70 && !m.complete() {
		slices.Reverse(trust)
	}
	if m.layout.body.y < 2 {
		if room := m.width - cells.Width(line) - 1; room >= 6 || !m.complete() {
			line = cells.Spread(line, fitting(dot, room, append(trust, who...)), m.width)
		}
		return []string{line}
	}
	if access := cells.Join(dot, who[1], who[0]) + " "; cells.Width(line+access) < m.width {
		line = cells.Spread(line, access, m.width)
	} else {
		trust = append(trust, who...)
	}
	left := padded(cells.Clip(m.narrowing(), m.width/2))
	right := fitting(dot, m.width-cells.Width(left)-4, append(trust, m.awaiting()))
	return []string{line, m.rule(left, padded(right), m.width)}
}

// fitting joins as many of the parts as fit, from the first on.
func fitting(separator string, width int, parts []string) string {
	for len(parts) > 1 && cells.Width(cells.Join(separator, parts...)) > width {
		parts = parts[:len(parts)-1]
	}
	return cells.Clip(cells.Join(separator, parts...), width)
}

// viewTabs returns the repository's name and each view's label, as drawn.
func (m *model) viewTabs() (lead string, tabs []string) {
	names := []string{
		"Inbox " + m.rowCount(m.inbox.Live(), m.board.Inbox), "Failures " + m.rowCount(m.failures.Live(), m.board.Failures),
		"Re-kicks " + strconv.Itoa(m.journal.Live()), "Health",
	}
	used := 0
	for v, name := range names {
		switch {
		case view(v) == m.view:
			name = m.theme.Active.Draw(padded(name))
		case m.width < 50:
			name = ""
		default:
			name = padded(name)
		}
		tabs, used = append(tabs, name), used+cells.Width(name)
	}
	name := fmt.Sprintf("%d repositories", len(m.board.Sources))
	if len(m.board.Sources) == 1 {
		name = m.board.Sources[0].Repo.Name
	}
	if room := m.width - used - 3; room >= 8 {
		lead = " " + m.theme.Strong.Draw(cells.Clip(name, room)) + "  "
	}
	return lead, tabs
}

// rowCount never says 0 for rows that are filtered out or were not read.
func (m *model) rowCount(shown int, all []triage.Row) string {
	switch {
	case m.query != "":
		return fmt.Sprintf("%d/%d", shown, len(all))
	case shown == 0 && !m.everSynced():
		return "?"
	}
	return strconv.Itoa(shown)
}

// source returns the selected row's source, or else the first.
func (m *model) source() triage.Source {
	if row, ok := m.selected(); ok {
		return m.board.Source(row.Repo)
	}
	if len(m.board.Sources) == 0 {
		return triage.Source{Rerun: triage.RerunUnknown}
	}
	return m.board.Sources[0]
}

func (m *model) viewer() string {
	if viewer := m.source().Viewer; viewer != "" {
		return "@" + viewer
	}
	return m.theme.Dim.Draw("login unknown")
}

func (m *model) ability() string {
	switch {
	case m.opts.Offline:
		return m.theme.Warn.Draw("offline")
	case m.unwritable != nil:
		return m.theme.Warn.Draw("read-only")
	}
	return m.draw(rerunWords(m.rerun(m.source())))
}

// rerun trusts GitHub's latest answer to a re-kick over what the login's rights suggest.
func (m *model) rerun(s triage.Source) triage.Ability {
	for _, b := range slices.Backward(m.batches) {
		for _, a := range slices.Backward(b.actions) {
			switch {
			case a.Kind != triage.Rekick || a.Repo != s.Repo.Name:
			case a.Status == triage.Sent:
				return triage.CanRerun
			case a.Status == triage.Refused && a.Reason == "permission":
				return triage.CannotRerun
			}
		}
	}
	return s.Rerun
}

func rerunWords(ability triage.Ability) (string, tone) {
	switch ability {
	case triage.CanRerun:
		return "can re-run", good
	case triage.CannotRerun:
		return "cannot re-run", bad
	}
	return "re-run unknown", quiet
}

// synced returns when a source's last sync ended, which is never while its first is unfinished.
func synced(s triage.Source) time.Time {
	if slices.ContainsFunc(s.Gaps, func(gap triage.Gap) bool { return gap.Kind == "first_sync" }) {
		return time.Time{}
	}
	return s.Synced
}

func (m *model) everSynced() bool {
	return slices.ContainsFunc(m.board.Sources, func(s triage.Source) bool { return !synced(s).IsZero() })
}

func (m *model) complete() bool {
	return m.refresh.syncErr == nil && m.refresh.boardErr == nil &&
		!slices.ContainsFunc(m.board.Sources, func(s triage.Source) bool { return !s.Complete() })
}

// freshness speaks for the repository that was synced longest ago.
func (m *model) freshness() string {
	oldest := triage.Source{Synced: m.now}
	for _, source := range m.board.Sources {
		if at := synced(source); at.Before(oldest.Synced) {
			oldest.Synced = at
		}
	}
	text := m.theme.Dim.Draw("synced " + m.ago(oldest.Synced))
	switch never := oldest.Synced.IsZero(); {
	case never && m.everSynced():
		text = m.theme.Warn.Draw("not all synced")
	case never && m.refresh.syncing:
		text = m.theme.Warn.Draw("first sync")
	case never:
		text = m.theme.Warn.Draw("never synced")
	case oldest.Stale(m.now) && m.now.Sub(oldest.Synced) > 2*m.opts.Refresh:
		text = m.theme.Warn.Draw("stale: synced " + m.ago(oldest.Synced))
	}
	if m.opts.Demo {
		text = m.theme.Note.Draw("demo") + m.theme.Dim.Draw(" · ") + text
	}
	return text
}

func (m *model) completeness() string {
	gaps, r := 0, m.refresh
	for _, source := range m.board.Sources {
		gaps += len(source.Gaps)
	}
	see := ", press " + m.key(keymap.Sources)
	switch {
	case r.syncing && r.loud:
		return m.theme.Accent.Draw(m.syncProgress())
	case r.boardErr != nil:
		return m.theme.Bad.Draw("cache unreadable" + see)
	case r.syncErr != nil:
		return m.theme.Bad.Draw("sync failed" + see)
	case gaps > 0:
		return m.theme.Warn.Draw(plural(gaps, "gap") + see)
	case !m.complete():
		return ""
	}
	return m.theme.Dim.Draw("complete")
}

func (m *model) syncProgress() string {
	switch p := m.refresh.progress; {
	case p.Until.After(m.now):
		return "rate limit: sync goes on at " + m.clock(p.Until)
	case p.Total > 0:
		return fmt.Sprintf("syncing %s %d/%d", p.Phase, p.Done, p.Total)
	default:
		return cells.Join(" ", "syncing", p.Phase) + "…"
	}
}

func (m *model) awaiting() string {
	runs := 0
	for _, source := range m.board.Sources {
		runs += source.Awaiting
	}
	switch {
	case runs == 0:
		return ""
	case m.width < 100:
		return m.theme.Dim.Draw(fmt.Sprintf("%d to approve", runs))
	}
	return m.theme.Dim.Draw(plural(runs, "run") + " awaiting approval")
}

// narrowing says what is marked and filtered, and where a list that scrolls stands.
func (m *model) narrowing() string {
	rows := m.rows()
	if rows == nil {
		return ""
	}
	var place, marked, filter string
	if n := len(rows.Rows()); n > m.layout.list.height {
		place = m.theme.Dim.Draw(fmt.Sprintf("%d/%d", rows.Cursor()+1, n))
	}
	if n := len(m.marked()); n > 0 {
		marked = m.theme.Key.Draw(fmt.Sprintf("%d marked", n))
	}
	if m.query != "" {
		filter = m.theme.Accent.Draw("/" + m.query)
	}
	return cells.Join(m.theme.Dim.Draw(" · "), place, marked, filter)
}
