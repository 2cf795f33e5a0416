package ui

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/cli/go-gh/v2/pkg/browser"
	"github.com/google/shlex"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
)

// shift is how far back the hand-off looks.
const shift = 12 * time.Hour

// link returns the web page of what is on view, and its repository.
func (m *model) link() (string, triage.Repo) {
	repo := m.source().Repo
	if action, ok := m.journal.Selected(); ok && m.view == journalView {
		repo = m.board.Source(action.Repo).Repo
		if action.Run != 0 {
			return repo.RunURL(action.Run), repo
		} else if action.Issue != 0 {
			return repo.IssueURL(action.Issue), repo
		}
	}
	row, ok := m.selected()
	o, hasRun := m.detail.runs.Selected()
	switch {
	case !ok:
	case m.showing(logTab) && o.JobID != 0:
		return fmt.Sprintf("%s/job/%d", repo.RunURL(o.Run), o.JobID), repo
	case hasRun && (m.showing(runsTab) || row.Issue == nil):
		return repo.RunURL(o.Run), repo
	case row.Issue != nil:
		return repo.IssueURL(row.Issue.Number), repo
	}
	return repo.URL + "/actions", repo
}

func (m *model) browse() tea.Cmd {
	link, repo := m.link()
	switch {
	case m.opts.Demo:
		m.say("The demo has no web pages; this would open %s", link)
		return nil
	case !onHost(link, repo.URL):
		m.warn("Not opened, because it is no web page on the repository's host: %s", link)
		return nil
	}
	m.say("Opening %s", link)
	return func() tea.Msg {
		err := browser.New("", io.Discard, io.Discard).Browse(link)
		return reply(func(m *model) tea.Cmd {
			if err != nil {
				m.warn("No browser opened (%v). Set BROWSER, or copy the link with %s.", err, m.key(keymap.CopyLink))
			}
			return nil
		})
	}
}

func onHost(link, home string) bool {
	target, err := url.Parse(link)
	base, baseErr := url.Parse(home)
	return err == nil && baseErr == nil && target.Host != "" && strings.EqualFold(target.Host, base.Host) &&
		(target.Scheme == "https" || target.Scheme == "http")
}

func (m *model) copyLink() tea.Cmd {
	link, repo := m.link()
	if repo.URL == "" {
		m.warn("There is no link until the repository has been synced.")
		return nil
	}
	return m.copy(link, link)
}

func (m *model) copyText(target) tea.Cmd {
	row, _ := m.selected()
	if view := m.detail.logView; view != nil && m.showing(logTab) {
		number, text := view.Line()
		return m.copy(text, fmt.Sprintf("line %d", number))
	}
	if row.Cluster == nil {
		return m.copy(row.Title(), "the title")
	}
	if b := row.Cluster.Bisect; b != nil && m.showing(runsTab) {
		return m.copy(b.CompareURL, b.CompareURL)
	}
	lines := []string{row.Cluster.Title}
	for _, line := range row.Cluster.Excerpt {
		lines = append(lines, line.Text)
	}
	return m.copy(strings.Join(lines, "\n"), "the cause and its excerpt")
}

func (m *model) copy(text, what string) tea.Cmd {
	m.notice = notice{good, "Copied " + what}
	return send(copyMsg(text))
}

// handOff shows the report too, so that the person knows what they are about to paste.
func (m *model) handOff() tea.Cmd {
	lines := []string{m.theme.Dim.Draw("Writing…")}
	m.dialog = &reader{title: "Hand-off", text: func(*model, int) []string { return lines }, opener: keymap.HandOff}
	width, _ := m.dialogRoom()
	board, since, renderer := m.board, m.now.Add(-shift), m.prose
	return func() tea.Msg {
		report := triage.CleanText(board.Report(since).Markdown())
		drawn := renderer.Lines(report, min(width, widestProse))
		return reply(func(m *model) tea.Cmd {
			lines = drawn
			return m.copy(report, "the hand-off as Markdown")
		})
	}
}

type pagedMsg struct{ err error }

func (m *model) page() tea.Cmd {
	view := m.detail.logView
	fallback := "less"
	if runtime.GOOS == "windows" {
		fallback = "more"
	}
	words, err := shlex.Split(cmp.Or(os.Getenv("GH_PAGER"), os.Getenv("PAGER"), fallback))
	if err != nil || len(words) == 0 {
		m.warn("PAGER does not hold a command; set it to one such as less.")
		return nil
	}
	if number, _ := view.Line(); words[0] == "less" {
		words = append(words, fmt.Sprintf("+%dg", number))
	}
	pager := exec.CommandContext(m.ctx, words[0], words[1:]...)
	pager.Stdin = strings.NewReader(view.Log().Text())
	return send(pageMsg{pager})
}

func (m *model) onPaged(msg pagedMsg) {
	if msg.err != nil {
		m.warn("The pager failed (%v). Set PAGER to one that is installed.", msg.err)
	}
}
