package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

func (m *model) journalLines() []string {
	shown, first := m.journal.Shown()
	width := m.layout.list.width
	lines := make([]string, len(shown))
	for i, action := range shown {
		var when, repo, who string
		if width >= 60 {
			when = m.theme.Dim.Draw(m.date(action.At))
		}
		if len(m.board.Sources) > 1 {
			repo = m.theme.Dim.Draw(m.shortRepo(action.Repo))
		}
		if width >= 90 && action.By != "" {
			who = m.theme.Dim.Draw("@" + action.By)
		}
		end := cells.Fit(m.draw(standing(action)), min(18, width/3))
		line := cells.Spread(" "+cells.Join("  ", when, repo, action.Summary), " "+cells.Join("  ", who, end), width-1)
		lines[i] = m.listLine(line, first+i == m.journal.Cursor(), width)
	}
	return lines
}

// standing is an action's outcome once it was sent, and its status until then.
func standing(a triage.Action) (string, tone) {
	switch {
	case troubled(a.Status):
		return string(a.Status), bad
	case a.Status == triage.Sent && a.Outcome != "":
		return outcomeWord(a.Outcome)
	case a.Status == triage.Saved:
		return "saved locally", good
	case a.Status == triage.Undone:
		return string(a.Status), quiet
	case a.Status.Pending():
		return string(a.Status), busy
	}
	return string(a.Status), good
}

func (m *model) journalPage(a triage.Action) []string {
	p := m.newPage()
	p.field("Action", p.text(a.Summary, neutral))
	var causes []string
	for _, id := range a.Clusters {
		if row, ok := m.board.Cluster(id); ok && !slices.Contains(causes, row.Title()) {
			causes = append(causes, row.Title())
		}
	}
	p.field("About", p.text(strings.Join(causes, "\n"), neutral))
	who := ""
	if a.By != "" {
		who = "by @" + a.By
	}
	p.field("When", p.text(cells.Join(" ", m.date(a.At), who, "in", a.Repo), neutral))
	word, t := standing(a)
	if a.Status == triage.Sent && a.Outcome != "" {
		word = fmt.Sprintf("sent after attempt %d; outcome: %s", a.Attempt, word)
	}
	p.field("Result", p.text(cells.Join(": ", word, spaced(a.Reason)), t), p.text(sentence(a.Detail), neutral))
	var steps []string
	for _, step := range a.Steps {
		word, t := standing(triage.Action{Status: step.Status})
		steps = append(steps, p.text(cells.Join(": ", cells.Join(" ", spaced(step.Kind), step.Label), word, step.Reason), t)...)
	}
	p.field("Steps", steps)
	p.field("Text", p.text(triage.CleanText(a.Text), neutral))
	p.field("Note", p.text(triage.CleanText(a.Note), neutral))
	p.field("Overrode", p.text(spaced(cells.Join(", ", a.Overrides...)), caution))
	if a.Status == triage.Saved {
		p.field("Undo", p.text(m.key(keymap.Undo)+" takes it back", quiet))
	}
	return p.lines
}
