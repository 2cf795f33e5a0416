package ui

import (
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
	"github.com/gh-oncall/gh-oncall/ui/internal/prose"
	"github.com/gh-oncall/gh-oncall/ui/internal/theme"
)

// widestProse keeps lines of prose short enough to read.
const widestProse = 110

type threadRef struct {
	repo           string
	number, asking int // asking is the earlier issue that holds the open question, or 0
	width          int
}

func (m *model) threadRef(row triage.Row) threadRef {
	ref := threadRef{repo: row.Repo, number: row.Issue.Number, width: min(m.layout.detail.width-2, widestProse)}
	if row.Issue.AskedOn != ref.number {
		ref.asking = row.Issue.AskedOn
	}
	return ref
}

func (m *model) fetchThread(row triage.Row) tea.Cmd {
	if row.Issue == nil {
		return nil
	}
	b, ref := m.backend, m.threadRef(row)
	drawer := threadDrawer{m.theme, m.prose, m.now.Location(), ref.width}
	return m.detail.thread.want(m.ctx, ref, m.board, func(ctx context.Context) ([]string, error) {
		lines, err := drawer.issue(ctx, b, ref.repo, ref.number)
		if err != nil || ref.asking == 0 {
			return lines, err
		}
		earlier, err := drawer.issue(ctx, b, ref.repo, ref.asking)
		title := drawer.theme.Active.Draw(fmt.Sprintf(" #%d, the earlier issue where the question was asked ", ref.asking))
		return append(append(lines, " "+title, ""), earlier...), err
	})
}

func (m *model) threadText(row triage.Row) []string {
	if row.Issue == nil {
		return m.message("This cluster has no issue; "+m.key(keymap.FileIssue)+" files one.", quiet)
	}
	lines, ready, err := m.detail.thread.get(m.threadRef(row))
	switch {
	case !ready:
		return m.message("Opening the thread…", quiet)
	case err != nil:
		return append(m.message(sentence(err.Error()), caution), lines...)
	}
	return lines
}

// threadDrawer runs outside Update, so it holds no model.
type threadDrawer struct {
	theme *theme.Theme
	prose *prose.Renderer
	zone  *time.Location
	width int
}

func (d threadDrawer) issue(ctx context.Context, b backend, repo string, number int) ([]string, error) {
	entries, err := b.Thread(ctx, repo, number)
	var lines []string
	for _, entry := range entries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		lines = append(append(lines, cells.Hang(" ", d.entry(entry))...), "")
	}
	return lines, err
}

func (d threadDrawer) entry(e triage.ThreadEntry) []string {
	t := d.theme
	author, when := "@"+triage.CleanLine(e.Author), e.At.In(d.zone).Format("Jan 2 15:04")
	if e.Folded > 0 {
		changed := ", no change"
		if len(e.Changes) > 0 {
			changed = ", with changes:"
		}
		lines := t.Note.Each(cells.Wrap(fmt.Sprintf("▸ %s%s (%s, last %s)", plural(e.Folded, "more report"), changed, author, when), d.width))
		for _, change := range e.Changes {
			lines = append(lines, cells.Hang("  · ", cells.Wrap(triage.CleanLine(change), d.width-4))...)
		}
		return lines
	}
	heading := t.Key.Draw(author) + " " + t.Dim.Draw(when)
	if !e.Trusted {
		heading += " " + t.Warn.Draw("unverified")
	}
	lines := []string{heading}
	for _, line := range d.prose.Lines(e.Body, d.width-2) {
		lines = append(lines, t.Rule.Draw("│")+" "+line)
	}
	return lines
}
