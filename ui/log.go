package ui

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
	"github.com/gh-oncall/gh-oncall/ui/internal/logview"
)

type jobRef struct {
	repo string
	id   int64
}

// logPlace is a cause in a log; two clusters can share the log.
type logPlace struct {
	log  *logview.Log
	line int
}

// fetchRun opens the chosen run: its log, and the evidence in its artifacts.
func (m *model) fetchRun(row triage.Row) tea.Cmd {
	o, ok := m.detail.runs.Selected()
	if !ok {
		return nil
	}
	b, d, run := m.backend, &m.detail, triage.RunRef{Repo: row.Repo, ID: o.Run}
	evidence := d.evidence.want(m.ctx, run, d.evidence.retryUnder(m.board), func(ctx context.Context) ([]string, error) {
		return b.RunEvidence(ctx, run)
	})
	if o.JobID == 0 {
		return evidence
	}
	return tea.Batch(evidence, d.log.want(m.ctx, jobRef{row.Repo, o.JobID}, d.log.retryUnder(m.board),
		func(ctx context.Context) (*logview.Log, error) {
			text, err := b.Log(ctx, run.Repo, o.JobID)
			if err != nil {
				return nil, err
			}
			return logview.Parse(text), nil
		}))
}

func (m *model) arrangeLog(row triage.Row) {
	d := &m.detail
	o, _ := d.runs.Selected()
	log, _, _ := d.log.get(jobRef{row.Repo, o.JobID})
	width, height := m.layout.detail.width, m.layout.detail.height-len(m.logHeading(row))
	switch place := (logPlace{log, o.Line}); {
	case log == nil:
		d.logView, d.viewed = nil, logPlace{}
	case place != d.viewed:
		d.logView, d.viewed = logview.New(log, o.Line, m.theme, width, height), place
	default:
		d.logView.Resize(width, height)
	}
}

// logHeading names the run, and gives what its artifacts add.
func (m *model) logHeading(row triage.Row) []string {
	o, ok := m.detail.runs.Selected()
	if !ok || m.layout.detail.height < 4 {
		return nil
	}
	name := fmt.Sprintf("run %d · %s · %s", o.Run, cells.Join(" / ", o.Workflow, o.Job), cells.Join(" ", o.Branch, shortSHA(o.SHA)))
	return append([]string{" " + m.theme.Dim.Draw(name+" · "+m.ago(o.At))}, m.evidenceLines(row, o, m.layout.detail.height/4)...)
}

func (m *model) evidenceLines(row triage.Row, o triage.Occurrence, limit int) []string {
	evidence, _, err := m.detail.evidence.get(triage.RunRef{Repo: row.Repo, ID: o.Run})
	p := &page{m: m, room: m.layout.detail.width - 2}
	var lines []string
	for _, line := range evidence {
		lines = append(lines, p.item(m.theme.Note.Draw("» "), triage.CleanLine(line), aside)...)
	}
	if err != nil {
		lines = append(lines, p.item("! ", sentence(err.Error()), caution)...)
	}
	return cells.Hang(" ", cells.Head(lines, limit, p.room))
}

func (m *model) logLines(row triage.Row) []string {
	o, ok := m.detail.runs.Selected()
	if !ok {
		return m.message("No failed run is joined to this row, so there is no log.", quiet)
	}
	lines := m.logHeading(row)
	_, _, err := m.detail.log.get(jobRef{row.Repo, o.JobID})
	switch {
	case m.detail.logView != nil:
		return append(lines, m.detail.logView.Lines()...)
	case o.JobID == 0:
		return append(lines, m.message("This run started no job, so it has no log.", caution)...)
	case err == nil:
		return append(lines, m.message("Opening the log…", quiet)...)
	}
	p := m.newPage()
	p.excerpt(row.Cluster)
	return append(append(lines, m.message(sentence(err.Error()), caution)...), p.lines...)
}

// onLog guards a key that needs a log on screen.
func onLog(act handler) handler {
	return func(m *model) tea.Cmd {
		switch {
		case !m.showing(logTab):
			m.warn("That key works in a row's Log tab; %s goes to the next tab.", m.key(keymap.NextTab))
		case m.detail.logView == nil:
			m.warn("There is no log on screen.")
		default:
			return act(m)
		}
		return nil
	}
}

func (m *model) openSearch() tea.Cmd {
	m.dialog = &linePrompt{
		title: "Search the log", input: m.newInput("text, in any letter case", ""),
		accept: func(m *model, query string) (tea.Cmd, error) { return m.search(query), nil },
	}
	return nil
}

func (m *model) search(query string) tea.Cmd {
	view := m.detail.logView
	if view == nil {
		return nil
	}
	if query == "" {
		view.Search("", nil)
		return nil
	}
	log := view.Log()
	return func() tea.Msg {
		matches := log.Find(query)
		return reply(func(m *model) tea.Cmd {
			if view == m.detail.logView {
				view.Search(query, matches)
				m.nextMatch(0)
			}
			return nil
		})
	}
}

func (m *model) nextMatch(direction int) {
	view := m.detail.logView
	switch at, of := view.NextMatch(direction); {
	case view.Query() == "":
		m.warn("Nothing was searched for: %s zooms in, and %s then searches.", m.key(keymap.Open), m.key(keymap.Filter))
	case of == 0:
		m.warn("%q is not in this log.", view.Query())
	default:
		m.say("Match %d of %d for %q · %s next, %s previous", at, of, view.Query(), m.key(keymap.NextMatch), m.key(keymap.PrevMatch))
	}
}

func (m *model) nextError(direction int) {
	if at, of := m.detail.logView.NextError(direction); of > 0 {
		m.say("Error %d of %d", at, of)
	} else {
		m.warn("No line of this log is marked as an error.")
	}
}

func (m *model) foldSteps() tea.Cmd {
	if !m.detail.logView.ToggleSteps() {
		m.warn("This log has no steps to fold.")
	}
	return nil
}

func (m *model) wrapLog() tea.Cmd {
	if m.detail.logView.ToggleWrap() {
		m.say("Wrapping every long line.")
	} else {
		m.say("Wrapping only the line under the cursor.")
	}
	return nil
}
