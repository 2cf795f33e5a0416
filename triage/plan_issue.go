package triage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gh-oncall/gh-oncall/triage/internal/logscan"
	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
	"github.com/gh-oncall/gh-oncall/triage/internal/thread"
)

const (
	builderReads = 8000  // characters of an issue's body
	commentLimit = 65000 // GitHub's 65,536, less our marker
	noteLimit    = 4000
	labelLimit   = 50
	droppedLabel = "rejected"
)

func (b *Board) issueAction(kind ActionKind, row Row, summary string) (Action, error) {
	if row.Issue == nil {
		return Action{}, errors.New("this cluster has no issue: file one first")
	}
	a := b.newAction(kind, row.Repo, fmt.Sprintf("%s #%d", summary, row.Issue.Number))
	a.Issue = row.Issue.Number
	return a, nil
}

func planned(kind StepKind, labels ...string) []Step {
	if kind != StepAddLabel && kind != StepRemoveLabel {
		return []Step{{Kind: kind, Status: Planned}}
	}
	steps := make([]Step, len(labels))
	for i, label := range labels {
		steps[i] = Step{Kind: kind, Label: label, Status: Planned}
	}
	return steps
}

// PlanDecision plans to record an option, or the person's own words, as the decision on a row's issue.
func (b *Board) PlanDecision(row Row, d Decision) (Action, error) {
	a, err := b.issueAction(Decide, row, "decide")
	if err != nil {
		return a, err
	}
	issue := row.Issue
	if d, err = completeDecision(issue, d); err != nil {
		return a, err
	}
	a.Option, a.Text, a.Note, a.Mode, a.Basis = d.Option, d.Text, d.Note, d.Mode, issue.Basis
	a.Summary += ": " + plain.Shorten(plain.Line(cmp.Or(strings.TrimSpace(d.Option+" "+d.Text), string(d.Mode))), 100)
	effects, open := []string{"comments"}, issue.Open
	switch d.Mode {
	case Build:
		a.Add, a.Remove = b.rules.DecisionLabels, []string{b.rules.NeedsHuman}
	case Drop:
		a.Add, open = []string{droppedLabel}, false
	}
	if issue.Mesh && d.Mode != Drop {
		a.Steps, effects = planned(StepBody), append(effects, "adds it to the body")
		if _, end := thread.WithDecision(strings.Repeat(".", issue.BodyLength), d); end > builderReads {
			a.Warnings = append(a.Warnings, fmt.Sprintf("the decision would end at character %d of the body, and the builder reads only the first 8,000", end))
		}
	}
	a.Steps = slices.Concat(a.Steps, planned(StepAddLabel, a.Add...), planned(StepComment), planned(StepRemoveLabel, a.Remove...))
	if len(a.Add) > 0 {
		effects = append(effects, "adds "+strings.Join(a.Add, ", "))
	}
	switch labelled := hasLabel(issue.Labels, b.rules.NeedsHuman); {
	case d.Mode == Drop:
		a.Steps, effects = append(a.Steps, planned(StepClose)...), append(effects, "closes it")
	case d.Mode == Hold && labelled:
		effects = append(effects, "keeps "+b.rules.NeedsHuman)
	case labelled:
		effects = append(effects, "removes "+b.rules.NeedsHuman)
	}
	a.Effect = strings.Join(effects, ", ")
	if issue.Mesh || !open {
		labels := slices.DeleteFunc(slices.Concat(issue.Labels, a.Add), func(label string) bool { return hasLabel(a.Remove, label) })
		a.Effect += " (" + thread.Forecast(issue.Title, labels, open) + ")"
	}
	if issue.Decision != nil && !sameDecision(*issue.Decision, d) {
		a.Warnings = append(a.Warnings, fmt.Sprintf("this replaces @%s's decision of %s", issue.Decision.By, stamp(issue.Decision.At)))
	}
	if issue.Newer != 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("this finding has since been filed again as #%d", issue.Newer))
	}
	return a, nil
}

// completeDecision checks a decision and gives it its option's text.
func completeDecision(issue *Escalation, d Decision) (Decision, error) {
	d = Decision{Option: strings.TrimSpace(d.Option), Text: typed(d.Text), Note: typed(d.Note), Mode: cmp.Or(d.Mode, Build)}
	switch {
	case utf8.RuneCountInString(d.Text+d.Note) > noteLimit:
		return d, fmt.Errorf("a decision holds at most %d characters: post the rest as a comment", noteLimit)
	case d.Option == "" && d.Text == "" && d.Note == "" && d.Mode == Build:
		return d, errors.New("a decision needs an option or your own words")
	case d.Option == "" && d.Text == "":
		d.Text, d.Note = d.Note, ""
		return d, nil
	case d.Option == "":
		return d, nil
	case len(issue.Offered) == 0:
		return d, fmt.Errorf("#%d offers no options: give the decision in your own words", issue.Number)
	}
	var keys []string
	for _, option := range issue.Offered {
		keys = append(keys, option.Key)
	}
	i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, d.Option) })
	if position := int(d.Option[0] - '1'); i < 0 && len(d.Option) == 1 && position < min(len(keys), 9) && keys[0] > "9" {
		i = position // lettered options answer to their position too
	}
	if i < 0 {
		return d, fmt.Errorf("#%d has no option %q: it offers %s", issue.Number, CleanLine(d.Option), strings.Join(keys, ", "))
	}
	d.Option, d.Text = issue.Offered[i].Key, plain.Shorten(issue.Offered[i].Text, noteLimit)
	return d, nil
}

func typed(text string) string { return strings.TrimSpace(CleanText(text)) }

func sameDecision(a, b Decision) bool {
	return a.Option == b.Option && a.Text == b.Text && a.Note == b.Note && a.Mode == b.Mode
}

// PlanVerdict plans to give the row's cluster a class, and its issue the matching label.
func (b *Board) PlanVerdict(row Row, class Class) (Action, error) {
	a := b.newAction(Judge, row.Repo, fmt.Sprintf("mark %s as %s", plain.Shorten(row.Title(), 60), class))
	a.Class, a.Effect = class, "kept on this machine, since the cluster has no issue"
	if row.Cluster != nil {
		a.Clusters = []string{row.Cluster.ID}
	}
	if row.Issue == nil {
		return a, nil
	}
	a.Issue, a.Add = row.Issue.Number, []string{verdictPrefix + string(class)}
	a.Steps = verdictSteps(a.Add[0], row.Issue.Labels)
	a.Effect = fmt.Sprintf("labels #%d %s", a.Issue, a.Add[0])
	if n := len(row.Issue.Clusters); n > 1 {
		a.Warnings = []string{fmt.Sprintf("#%d has %d causes, so teammates see the label but not which one you mean", a.Issue, n)}
	}
	return a, nil
}

// verdictSteps adds the new verdict before it removes the old ones, so that an issue never has none.
func verdictSteps(label string, present []string) []Step {
	old := slices.DeleteFunc(slices.Clone(present), func(other string) bool {
		class, isVerdict := strings.CutPrefix(strings.ToLower(other), verdictPrefix)
		return !isVerdict || !Class(class).valid() || strings.EqualFold(other, label)
	})
	return append(planned(StepAddLabel, label), planned(StepRemoveLabel, old...)...)
}

// PlanLabels plans to add and remove single labels.
func (b *Board) PlanLabels(row Row, add, remove []string) (Action, error) {
	a, err := b.issueAction(Label, row, "label")
	if err != nil {
		return a, err
	}
	if len(add)+len(remove) == 0 {
		return a, errors.New("name a label to add or remove")
	}
	for i, label := range slices.Concat(add, remove) {
		switch label = plain.Line(label); {
		case strings.Trim(label, ".") == "" || utf8.RuneCountInString(label) > labelLimit:
			return a, fmt.Errorf("%q is no label: a name has 1 to %d characters", label, labelLimit)
		case i < len(add):
			a.Add, a.Summary = appendNew(a.Add, label), a.Summary+" +"+label
		case hasLabel(a.Add, label):
			return a, fmt.Errorf("%q cannot be both added and removed", label)
		default:
			a.Remove, a.Summary = appendNew(a.Remove, label), a.Summary+" -"+label
		}
	}
	a.Steps = append(planned(StepAddLabel, a.Add...), planned(StepRemoveLabel, a.Remove...)...)
	if issue := row.Issue; issue.Mesh {
		labels := slices.DeleteFunc(slices.Concat(issue.Labels, a.Add), func(label string) bool { return hasLabel(a.Remove, label) })
		a.Effect = thread.Forecast(issue.Title, labels, issue.Open)
	}
	return a, nil
}

// PlanComment plans to post the person's own words.
func (b *Board) PlanComment(row Row, text string) (Action, error) {
	a, err := b.issueAction(Comment, row, "comment on")
	a.Text, a.Steps = thread.OwnWords(typed(text)), planned(StepComment)
	switch length := utf8.RuneCountInString(a.Text); {
	case err != nil:
	case length == 0:
		err = errors.New("the comment is empty")
	case length > commentLimit:
		err = fmt.Errorf("the comment has %d characters, and GitHub takes %d", length, commentLimit)
	}
	return a, err
}

// PlanState plans to close or reopen a row's issue.
func (b *Board) PlanState(row Row, open bool) (Action, error) {
	kind, step, state := Close, StepClose, "closed"
	if open {
		kind, step, state = Reopen, StepReopen, "open"
	}
	a, err := b.issueAction(kind, row, string(kind))
	if err == nil && row.Issue.Open == open {
		err = fmt.Errorf("#%d is already %s", a.Issue, state)
	}
	a.Steps = planned(step)
	return a, err
}

// PlanIssue plans to file an issue for a cluster that has none.
func (b *Board) PlanIssue(row Row) (Action, error) {
	if row.Issue != nil {
		return Action{}, fmt.Errorf("this already has issue #%d", row.Issue.Number)
	}
	c := row.Cluster
	shown := c.Occurrences[c.Shown]
	a := b.newAction(FileIssue, row.Repo, "file an issue for "+plain.Shorten(c.Title, 60))
	a.Clusters, a.Steps, a.Effect = []string{c.ID}, planned(StepCreate), "opens an issue with the excerpt and the history"
	a.Title = "CI failure: " + plain.Shorten(c.Title, 150)

	var body strings.Builder
	repo := b.Source(row.Repo).Repo
	fmt.Fprintf(&body, "%s\n**Cause:** %s\n\n", thread.ClusterMarker(thread.ClusterMark{Fingerprint: c.Fingerprint, Version: logscan.Version, Run: shown.Run}), thread.Quote(c.Title))
	fmt.Fprintf(&body, "**Class:** %s (%s confidence): %s\n\n", c.Verdict.Class, c.Verdict.Confidence, thread.Quote(c.Verdict.Evidence[0]))
	if len(c.Excerpt) > 0 {
		var lines []string
		for _, line := range c.Excerpt {
			lines = append(lines, plain.Shorten(line.Text, 400))
		}
		fmt.Fprintf(&body, "%s\n\n", thread.Fence(strings.Join(lines, "\n")))
	}
	fmt.Fprintf(&body, "**History:** %s since %s. The latest:\n\n", plural(c.Count, "run"), stamp(c.FirstSeen))
	for _, o := range slices.Backward(c.Occurrences[max(0, len(c.Occurrences)-10):]) {
		fmt.Fprintf(&body, "- %s: [%s](%s) on %s\n", stamp(o.At), fmt.Sprint("run ", o.Run), repo.RunURL(o.Run), thread.Quote(o.Branch))
	}
	a.Text = body.String()
	return a, nil
}
