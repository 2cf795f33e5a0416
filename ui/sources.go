package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

func (m *model) openSources() tea.Cmd {
	m.dialog = &reader{title: "How fresh and complete the data is", text: (*model).sources, opener: keymap.Sources}
	return nil
}

func (m *model) sources(width int) []string {
	p := m.pageOf(width)
	for _, trouble := range []struct {
		label string
		err   error
	}{{"Cache", m.refresh.boardErr}, {"Sync", m.refresh.syncErr}, {"Writes", m.unwritable}} {
		if trouble.err != nil && !m.isGap(trouble.err) {
			p.field(trouble.label, p.text(sentence(trouble.err.Error()), caution))
		}
	}
	for _, source := range m.board.Sources {
		p.gap()
		p.source(source)
	}
	return p.lines
}

// isGap reports whether a repository's gaps already tell of an error.
func (m *model) isGap(err error) bool {
	return slices.ContainsFunc(m.board.Sources, func(s triage.Source) bool {
		return slices.ContainsFunc(s.Gaps, func(gap triage.Gap) bool { return strings.HasSuffix(err.Error(), s.Repo.Name+": "+gap.Detail) })
	})
}

func (p *page) source(s triage.Source) {
	m := p.m
	p.lines = append(p.lines, " "+m.theme.Strong.Draw(s.Repo.Name))
	if synced(s).IsZero() {
		p.field("Synced", p.text("never", caution))
	} else {
		p.field("Synced", p.text(fmt.Sprintf("%s (%s): %s, %s", m.ago(s.Synced), m.date(s.Synced), plural(s.Runs, "run"), plural(s.Issues, "issue")), neutral))
	}
	viewer := "unknown"
	if s.Viewer != "" {
		viewer = "@" + s.Viewer
	}
	ability, _ := rerunWords(m.rerun(s))
	if m.rerun(s) == triage.RerunUnknown {
		ability = "whether it can re-run shows only on trying"
	}
	p.field("Login", p.text(viewer+" · "+ability, neutral))
	if s.Awaiting > 0 {
		p.field("Approval", p.text(plural(s.Awaiting, "run")+" held for approval, which no count here includes", neutral))
	}
	p.gaps(s.Gaps)
	if s.Complete() {
		p.field("Gaps", p.text("none", good))
	}
}

func (p *page) gaps(gaps []triage.Gap) {
	var texts []string
	for _, gap := range gaps {
		then := ""
		if gap.Final {
			then = "No retry can fill this."
		} else if !gap.Resume.IsZero() {
			then = "It goes on at " + p.m.clock(gap.Resume) + "."
		}
		texts = append(texts, cells.Join(" ", sentence(gap.Detail), then))
	}
	p.field("Gaps", p.items("· ", texts, caution))
}
