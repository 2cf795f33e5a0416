package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
	"github.com/gh-oncall/gh-oncall/ui/internal/chart"
)

const (
	chartedDays  = 30
	listedEvents = 12
)

// trend gives a cluster's rate and cost, and its chart.
func (p *page) trend(row triage.Row) {
	m, cluster := p.m, row.Cluster
	var rate, lost string
	if failures, runs := cluster.Rate(); runs > 0 {
		rate = fmt.Sprintf("%d of %s (%s)", failures, plural(runs, "run"), percent(100*float64(failures)/float64(runs)))
	}
	if cluster.Lost > 0 {
		lost = runnerTime(cluster.Lost) + " lost"
	}
	p.field("Rate", p.text(cells.Join(" · ", rate, lost, "first seen "+m.ago(cluster.FirstSeen)), neutral))
	if len(cluster.Days) == 0 {
		return
	}
	var marks []chart.Mark
	var legend []string
	for _, event := range eventsOf(row) {
		marks = append(marks, chart.Mark{At: event.At, Sign: m.eventSign(event.Kind)})
		if entry := m.eventSign(event.Kind) + " " + m.theme.Dim.Draw(event.Kind); !slices.Contains(legend, entry) {
			legend = append(legend, entry)
		}
	}
	days := chartDays(cluster)
	reach := int(m.now.Sub(days[0].Start)/(24*time.Hour)) + 1
	bars := chart.Bars(chart.Span(days, m.now, min(max(reach, 14), chartedDays)), marks, p.room, 2, m.theme)
	if len(bars) > 0 && len(legend) > 0 {
		bars = append(bars, cells.Clip(cells.Join("  ", legend...), p.room))
	}
	p.field("By day", bars)
}

func eventsOf(row triage.Row) []triage.Event {
	if row.InInbox {
		return row.Issue.Events
	}
	return row.Cluster.Events
}

func (m *model) eventSign(kind string) string {
	switch kind {
	case "filed":
		return m.theme.Warn.Draw("+")
	case "closed":
		return m.theme.Note.Draw("x")
	case "fix":
		return m.theme.Good.Draw("f")
	case "asked":
		return m.theme.Accent.Draw("?")
	case "decided":
		return m.theme.Good.Draw("D")
	case "blocked":
		return m.theme.Bad.Draw("!")
	}
	return "·"
}

func (p *page) events(row triage.Row) {
	events := eventsOf(row)
	var lines []string
	if earlier := len(events) - listedEvents; earlier > 0 {
		lines, events = p.text(fmt.Sprintf("%d earlier", earlier), quiet), events[earlier:]
	}
	for _, event := range events {
		lead := p.m.eventSign(event.Kind) + " "
		if p.room > 40 {
			lead = p.m.theme.Dim.Draw(p.m.date(event.At)) + " " + lead
		}
		lines = append(lines, p.item(lead, event.Text, neutral)...)
	}
	p.field("Events", lines)
}
