package ui

import (
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
	"github.com/gh-oncall/gh-oncall/ui/internal/chart"
)

// healthListed is how many lines each list of the Health view gets. The command prints them all.
const healthListed = 10

// health is the Health view: a report for each repository, from the cache alone.
type health struct {
	window  int // index of the tab
	reports fetched[time.Duration, []healthReport]
}

type healthReport struct {
	triage.Health
	err error
}

func (h *health) since() time.Duration {
	return [...]time.Duration{1, 7, 30}[h.window] * 24 * time.Hour
}

func (m *model) fetchHealth() tea.Cmd {
	if m.view != healthView {
		return nil
	}
	b, since, sources := m.backend, m.health.since(), m.board.Sources
	return m.health.reports.want(m.ctx, since, m.board, func(ctx context.Context) ([]healthReport, error) {
		reports := make([]healthReport, len(sources))
		for i, source := range sources {
			reports[i].Health, reports[i].err = b.Health(ctx, source.Repo.Name, triage.HealthQuery{Since: since, CacheOnly: true}, nil)
			reports[i].Repo = source.Repo.Name
		}
		return reports, nil
	})
}

func (m *model) healthPage() []string {
	reports, ready, _ := m.health.reports.get(m.health.since())
	if !ready {
		return m.message("Counting…", quiet)
	}
	p := m.pageOf(min(m.layout.detail.width, 140))
	for _, report := range reports {
		p.gap()
		if len(reports) > 1 {
			p.lines = append(p.lines, " "+m.theme.Strong.Draw(report.Repo))
		}
		if report.err != nil {
			p.field("Unknown", p.text(sentence(report.err.Error()), caution))
			continue
		}
		for _, part := range []func(triage.Health){p.success, p.healthTrend, p.occurred, p.workflows, p.workItems, p.approvals, p.audit} {
			part(report.Health)
			p.gap()
		}
	}
	return p.trimmed()
}

func rateWords(rate *float64) string {
	if rate == nil {
		return "-"
	}
	return percent(*rate)
}

func (p *page) success(h triage.Health) {
	if h.SuccessRate == nil {
		p.field("Success", p.text(fmt.Sprintf("no rate: nothing was executed in %s", plural(h.Runs, "cached run")), caution))
	} else {
		counts := fmt.Sprintf("%d of %s passed and %d failed, in %s", h.Succeeded, plural(h.Executed, "execution"), h.Failed, plural(h.Runs, "run"))
		var before, undeclined string
		if h.Previous.SuccessRate != nil {
			before = rateWords(h.Previous.SuccessRate) + " in the period before"
			if h.Previous.Partial {
				before += " (partial data)"
			}
		}
		if h.Declined > 0 {
			undeclined = rateWords(h.RateWithoutDeclines) + " without " + plural(h.Declined, "policy decline")
		}
		p.field("Success", p.led(p.m.theme.Strong.Draw(rateWords(h.SuccessRate)), "· "+counts), p.text(cells.Join(" · ", before, undeclined), neutral))
	}
	if h.Audit.Critical > 0 {
		p.field("Audit", p.text(plural(h.Audit.Critical, "critical finding")+", listed at the end", bad))
	}
	p.field("Note", p.items("· ", h.Notes, caution))
	p.gaps(h.Gaps)
	if !h.Complete && len(h.Gaps) == 0 {
		p.field("Gaps", p.text("the cache does not hold all of this period", caution))
	}
}

func (p *page) healthTrend(h triage.Health) {
	var days []chart.Day
	for _, day := range h.Trend {
		if start, err := time.Parse(time.DateOnly, day.Date); err == nil {
			days = append(days, chart.Day{Start: start, Runs: day.Executed, Failures: day.Failed})
		}
	}
	if len(days) > 0 {
		p.field("By day", chart.Bars(chart.Span(days, p.m.now, max(len(days), 14)), nil, p.room, 3, p.m.theme))
	}
}

// table lays out a wide first column and narrow ones to its right, which give way from the last.
func (p *page) table(widths []int, rows [][]string, total int) []string {
	for sum(widths)+len(widths)+30 > p.room && len(widths) > 1 {
		widths = widths[:len(widths)-1]
	}
	var lines []string
	for i, row := range rows {
		right := ""
		for column, width := range widths {
			right += " " + cells.Right(row[column+1], width)
		}
		line := cells.Spread(row[0], right, p.room)
		if i == 0 {
			line = p.m.theme.Dim.Over(line)
		}
		lines = append(lines, line)
	}
	if more := total - len(rows) + 1; more > 0 {
		lines = append(lines, p.text(fmt.Sprintf("and %d more", more), quiet)...)
	}
	return lines
}

func sum(numbers []int) int {
	total := 0
	for _, n := range numbers {
		total += n
	}
	return total
}

func (p *page) occurred(h triage.Health) {
	p.field("Causes", p.clusterTable("in this period", h.Clusters, healthListed, false))
}

func (p *page) workItems(h triage.Health) {
	p.field("To do", p.clusterTable("by occurrences and age", h.WorkItems, healthListed/2, true))
	p.gap()
	p.field("Quiet", p.clusterTable("tracked, but not seen", h.Quiet, healthListed/2, false))
}

func (p *page) clusterTable(heading string, clusters []triage.HealthCluster, limit int, ranked bool) []string {
	if len(clusters) == 0 {
		return nil
	}
	m := p.m
	rows := [][]string{{heading, "class", "times", "in all", "open", "match"}}
	for _, c := range clusters[:min(len(clusters), limit)] {
		title, ever := c.Title, c.Ordinal
		if ranked {
			title = m.theme.Strong.Draw(c.Priority) + " " + title
		}
		if c.New {
			ever = m.theme.Warn.Draw("new")
		}
		rows = append(rows, []string{
			title, m.draw(shortClassName(c.Class), classTone(c.Class)),
			fmt.Sprint(c.InWindow), ever, fmt.Sprintf("%dd", c.DaysUnresolved), string(c.Match),
		})
	}
	return p.table([]int{9, 6, 7, 5, 6}, rows, len(clusters))
}

func (p *page) workflows(h triage.Health) {
	if len(h.Workflows) == 0 {
		return
	}
	rows := [][]string{{"by failure rate", "failed", "rate", "flaky", "time lost"}}
	for _, w := range h.Workflows[:min(len(h.Workflows), healthListed)] {
		name := w.Name
		if w.Partial {
			name += p.m.theme.Warn.Draw(" (partial)")
		}
		rows = append(rows, []string{
			name, fmt.Sprintf("%d/%d", w.Failed, w.Executed), rateWords(w.FailureRate), rateWords(w.FlakeRate),
			runnerTime(time.Duration(w.LostSeconds) * time.Second),
		})
	}
	p.field("Workflows", p.table([]int{9, 6, 6, 11}, rows, len(h.Workflows)))
}

func (p *page) approvals(h triage.Health) {
	var texts []string
	for _, wait := range h.Approvals {
		texts = append(texts, fmt.Sprintf("%s: %d of %s held, the oldest %s", wait.Workflow, wait.Waiting, plural(wait.Runs, "run"), p.m.ago(wait.Oldest)))
	}
	p.field("Approval", p.items("· ", texts, neutral))
}

// audit calls the period clean only when every run of it was looked at.
func (p *page) audit(h triage.Health) {
	a := h.Audit
	found := fmt.Sprintf("%d critical, %s, %d info in %s inspected", a.Critical, plural(a.Warnings, "warning"), a.Infos, plural(a.Inspected, "run"))
	lines := p.text(found, neutral)
	if a.Inspected == 0 {
		lines = p.text("no agent run was inspected", neutral)
	}
	if unread := len(a.NotInspected); unread > 0 {
		lines = append(lines, p.text(plural(unread, "run")+" not inspected: the audit command reads their artifacts", caution)...)
	} else if !a.Complete {
		lines = append(lines, p.text("incomplete: the audit command says what is missing", caution)...)
	}
	for _, f := range a.Findings[:min(len(a.Findings), healthListed)] {
		t := map[string]tone{"critical": bad, "warning": caution}[f.Severity]
		lines = append(lines, p.item("· ", fmt.Sprintf("%s %s, run %d (%s): %s", f.Severity, spaced(f.Check), f.Run, f.Workflow, f.Detail), t)...)
	}
	if more := len(a.Findings) - healthListed; more > 0 {
		lines = append(lines, p.text(fmt.Sprintf("and %d more", more), quiet)...)
	}
	p.field("Audit", lines)
}
