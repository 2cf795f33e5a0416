package ui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/gh-oncall/gh-oncall/triage"
)

// news knows what the person has already been told.
type news struct {
	pressing map[string]bool // keys of the escalations and regressions at the last comparison
	synced   map[string]bool // the repositories that had data then
	loaded   bool            // this session's first sync has ended
	running  map[int64]bool  // ids of the re-kicks whose end is awaited
}

// compare returns the escalations and regressions that the last board lacked,
// without known flakes and without a repository's first load.
func (n *news) compare(board *triage.Board) []triage.Row {
	var fresh []triage.Row
	pressing := map[string]bool{}
	for _, rows := range [][]triage.Row{board.Inbox, board.Failures} {
		for _, row := range rows {
			if row.InInbox && row.Issue.Dormant || !row.InInbox && row.Cluster.State != triage.Regressed {
				continue
			}
			pressing[row.Key] = true
			flake := row.Cluster != nil && row.Cluster.Verdict.Class == triage.Flake
			if !n.pressing[row.Key] && n.synced[row.Repo] && !flake && !row.Hidden() {
				fresh = append(fresh, row)
			}
		}
	}
	n.pressing, n.synced = pressing, map[string]bool{}
	for _, source := range board.Sources {
		n.synced[source.Repo.Name] = !source.Synced.IsZero()
	}
	return fresh
}

func (n *news) watch(id int64) {
	if n.running == nil {
		n.running = map[int64]bool{}
	}
	n.running[id] = true
}

// ended returns the awaited re-kicks that now have an outcome, and awaits those that are running.
func (n *news) ended(journal []triage.Action) []triage.Action {
	var ended []triage.Action
	for _, action := range journal {
		if action.Kind == triage.Rekick && unsettled(action) {
			n.watch(action.ID)
		} else if n.running[action.ID] && action.Outcome != "" {
			delete(n.running, action.ID)
			ended = append(ended, action)
		}
	}
	return ended
}

func (m *model) tellNews() tea.Cmd {
	fresh, loaded := m.news.compare(m.board), m.news.loaded
	if m.news.loaded = true; !loaded || len(fresh) == 0 {
		return nil
	}
	text := "Regressed: " + fresh[0].Title()
	if fresh[0].InInbox {
		text = fmt.Sprintf("New escalation: #%d %s", fresh[0].Issue.Number, fresh[0].Title())
	}
	if len(fresh) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(fresh)-1)
	}
	return m.ring(notice{caution, text})
}

func (m *model) tellOutcomes() tea.Cmd {
	ended := m.news.ended(m.board.Journal)
	if len(ended) == 0 {
		return nil
	}
	told, parts := notice{tone: good}, []string(nil)
	for _, action := range ended {
		word, t := outcomeWord(action.Outcome)
		parts = append(parts, fmt.Sprintf("run %d: %s", action.Run, word))
		if t != good {
			told.tone = caution
		}
	}
	told.text = "Re-kick ended, " + strings.Join(parts, "; ") + "."
	return m.ring(told)
}

func (m *model) ring(n notice) tea.Cmd {
	m.notice = n
	switch m.opts.Notify {
	case "off":
		return nil
	case "desktop": // OSC 9, and the bell for terminals that ignore it
		return send(emitMsg(ansi.Notify("gh-oncall: "+triage.CleanLine(n.text)) + "\a"))
	}
	return send(emitMsg("\a"))
}
