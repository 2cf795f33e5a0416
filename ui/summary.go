package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// roomyPane is the height from which the Summary spends lines on more than the essentials.
const roomyPane = 18

// summary answers the four questions first, and then gives the grounds.
func (m *model) summary(row triage.Row) []string {
	p := m.newPage()
	cluster, issue := row.Cluster, row.Issue
	// In a low pane, the lines go to what the row above does not already say.
	roomy := m.layout.detail.height >= roomyPane
	issueFirst := row.InInbox && (roomy || cluster == nil)
	if issueFirst {
		p.issue(issue)
	}
	if cluster != nil {
		p.field("Cause", p.m.theme.Strong.Each(cells.Wrap(cluster.Title, p.room)))
		p.verdict(cluster)
	}
	p.history(row)
	p.rekicks(row)
	claims := claimsOf(row)
	if last := len(claims) - 1; roomy && last >= 0 {
		lines := p.text(claims[last], quiet)
		if p.field("Claim", cells.Head(lines, 2, p.room)); len(lines) <= 2 {
			claims = claims[:last] // a longer one is given whole with the grounds
		}
	}
	p.waiting(row)
	p.where(row)
	if issue != nil && !issueFirst {
		p.issue(issue)
	}
	if cluster != nil {
		p.trials(cluster.Trials)
		p.gap()
		p.trend(row)
		p.gap()
		p.excerpt(cluster)
	}
	p.gap()
	p.grounds(row, claims)
	p.gap()
	p.events(row)
	if cluster != nil {
		p.gap()
		p.identity(cluster)
	}
	return p.trimmed()
}

func (p *page) issue(issue *triage.Escalation) {
	lead := fmt.Sprintf("#%d", issue.Number)
	if !issue.Open {
		lead += " (closed)"
	}
	p.field("Issue", p.led(p.m.theme.Accent.Draw(lead), issue.Title))
}

func (p *page) verdict(cluster *triage.Cluster) {
	v := cluster.Verdict
	source, first := string(v.Confidence), ""
	if len(v.Evidence) > 0 {
		first = v.Evidence[0]
	}
	if v.By != "" && !strings.Contains(first, "@"+v.By) {
		source = "says @" + v.By
	}
	if v.Local {
		source += ", local"
	}
	lead := p.m.draw(className(v.Class), classTone(v.Class)) + " (" + source + "):"
	p.field("Why", p.led(lead, first), p.text(sentence(v.Warning), caution))
}

// where names the job and branch of the occurrence that the class is about.
func (p *page) where(row triage.Row) {
	if len(occurrences(row)) == 0 {
		return
	}
	o := row.Cluster.Occurrences[row.Cluster.Shown]
	text := cells.Join(" on ", cells.Join(" / ", o.Workflow, o.Job), o.Branch)
	if row.Cluster.Red {
		text += ", which is red now"
	}
	p.field("Where", p.text(text, neutral))
}

func (p *page) history(row triage.Row) {
	var lines []string
	if row.Cluster != nil && len(row.Cluster.History) > 0 {
		ticks := row.Cluster.History
		ticks = ticks[max(len(ticks)-max(min((p.room-36)/2, 30), 3), 0):]
		var line strings.Builder
		for _, tick := range ticks {
			if tick.Failed {
				line.WriteString(p.m.theme.Bad.Draw("✗") + " ")
			} else {
				line.WriteString(p.m.theme.Good.Draw("✓") + " ")
			}
		}
		failed := count(ticks, func(t triage.Tick) bool { return t.Failed })
		lines = cells.Wrap(fmt.Sprintf("%s %d of the last %s · %s", line.String(), failed, plural(len(ticks), "run"),
			p.m.draw(string(row.Cluster.State), stateTone(row.Cluster.State))), p.room)
	}
	p.field("History", lines, p.text(issueChain(row), neutral))
}

// issueChain names the issues of a finding that was filed more than once.
func issueChain(row triage.Row) string {
	var numbers []int
	if row.Issue != nil {
		numbers = append(slices.Clone(row.Issue.Earlier), row.Issue.Number)
	}
	if row.Cluster != nil && !row.InInbox {
		numbers = append(numbers, row.Cluster.Issues...)
	}
	slices.Sort(numbers)
	if numbers = slices.Compact(numbers); len(numbers) < 2 {
		return ""
	}
	var names []string
	for _, number := range numbers[max(len(numbers)-6, 0):] {
		name := fmt.Sprintf("#%d", number)
		if leftUnanswered(row, number) {
			name += " (closed unanswered)"
		}
		names = append(names, name)
	}
	return fmt.Sprintf("filed %d times: %s", len(numbers), strings.Join(names, ", "))
}

// leftUnanswered reports whether an earlier issue of the row was closed on its question.
func leftUnanswered(row triage.Row, number int) bool {
	issue := row.Issue
	if issue == nil || number == issue.Number || !slices.Contains(issue.Why, triage.Unanswered) {
		return false
	}
	has := func(kind string) bool {
		return slices.ContainsFunc(issue.Events, func(e triage.Event) bool { return e.Issue == number && e.Kind == kind })
	}
	return number == issue.AskedOn || has("asked") && has("closed") && !has("decided")
}

func (p *page) rekicks(row triage.Row) {
	run, err := p.m.board.RekickTarget(row)
	if err != nil {
		return
	}
	parts := []string{fmt.Sprintf("run %d", run.ID)}
	all := occurrences(row)
	if at := slices.IndexFunc(all, func(o triage.Occurrence) bool { return o.Run == run.ID }); at >= 0 {
		parts = append(parts, fmt.Sprintf("%d of %d used", all[at].Attempt-1, p.m.board.RekickBudget()))
		if all[at].Outcome != "" {
			parts = append(parts, "last: "+p.m.draw(outcomeWord(all[at].Outcome)))
		}
		if all[at].Futile {
			parts = append(parts, "a re-run cannot help")
		}
	}
	if isBlocked(row, run.ID) {
		parts = append(parts, "the bot was refused")
		if more := len(row.Issue.Blocked) - 1; more > 0 {
			parts = append(parts, fmt.Sprintf("%d more blocked", more))
		}
	}
	p.field("Re-kick", p.text(strings.Join(parts, " · "), neutral))
}

func (p *page) waiting(row triage.Row) {
	m := p.m
	if issue := row.Issue; issue != nil {
		var reasons []string
		for _, why := range issue.Why {
			reasons = append(reasons, map[triage.Why]string{
				triage.NeedsHuman: "needs a human", triage.Unanswered: "unanswered",
				triage.Recurring: "recurring", triage.BlockedRerun: "re-run blocked",
			}[why])
		}
		if len(reasons) > 0 {
			p.field("Waiting", p.text(cells.Join(": ", m.age(issue.WaitingSince), strings.Join(reasons, ", ")), neutral))
		}
		if issue.Open && issue.Expires.After(m.now) {
			p.field("Expires", p.text(fmt.Sprintf("in %s (%s), fixed or not", span(issue.Expires.Sub(m.now)), m.date(issue.Expires)), caution))
		} else if issue.Open && !issue.Expires.IsZero() {
			p.field("Expires", p.text("overdue since "+m.date(issue.Expires)+"; a bot may close it at any time", caution))
		}
		if issue.Prior != nil {
			p.field("Earlier", p.text(m.decisionWords(issue.Prior), neutral))
		}
	}
	if row.Snooze != nil {
		until := "it recurs"
		if !row.Snooze.Until.IsZero() {
			until = m.date(row.Snooze.Until)
		}
		p.field("Snoozed", p.text("until "+until+", on this machine only", caution))
	}
}

func (p *page) trials(t *triage.Trials) {
	if t == nil || t.Total == 0 {
		return
	}
	p.field("Trials", p.text(fmt.Sprintf("%d of %d failed (%s); at %d a run, chance alone turns %s of runs red",
		t.Failed, t.Total, percent(100*float64(t.Failed)/float64(t.Total)), t.PerRun, percent(100*t.RedByChance)), neutral))
}

// grounds keeps what was measured apart from what bots and strangers say.
func (p *page) grounds(row triage.Row, claims []string) {
	if cluster := row.Cluster; cluster != nil {
		if evidence := cluster.Verdict.Evidence; len(evidence) > 1 {
			p.field("Evidence", p.items("· ", evidence[1:], neutral))
		}
		p.field("Suggests", p.text(cluster.Verdict.Suggests, neutral))
	}
	p.field("Claims", p.latest("· ", claims, neutral))
	if issue := row.Issue; issue != nil {
		p.field("Ignored", p.latest("unverified: ", issue.Unverified, caution))
		p.field("Labels", p.text(strings.Join(issue.Labels, ", "), quiet))
	}
}

// claimsOf returns what bots say, with the row's own issue last.
func claimsOf(row triage.Row) []string {
	var own, others []string
	if row.Issue != nil {
		own = row.Issue.Claims
	}
	if row.Cluster != nil {
		others = slices.DeleteFunc(slices.Clone(row.Cluster.Claims), func(claim string) bool { return slices.Contains(own, claim) })
	}
	return append(others, own...)
}

func (p *page) excerpt(cluster *triage.Cluster) {
	cause := 0
	if len(cluster.Occurrences) > 0 {
		cause = cluster.Occurrences[cluster.Shown].Line
	}
	var lines []string
	for _, line := range cluster.Excerpt {
		t := quiet
		if line.Number == cause {
			t = bad
		}
		text := strings.ReplaceAll(strings.TrimPrefix(line.Text, "##[error]"), "\t", "    ")
		lines = append(lines, p.m.draw(cells.Clip(text, p.room), t))
	}
	p.field("Excerpt", lines)
}

func (p *page) identity(cluster *triage.Cluster) {
	text := cluster.ID + " in " + cluster.Repo
	if cluster.Regrouped {
		text += " · merged or split on this machine only"
	}
	p.field("Cluster", p.text(text, quiet))
}
