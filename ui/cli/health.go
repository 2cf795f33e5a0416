package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/triage"
)

const rowsShown = 20

func (a *app) healthCommand() *cobra.Command {
	d, since := &document{app: a}, span(day)
	var query triage.HealthQuery
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Count how often the repository, a workflow or a job succeeds",
		Long: "Fetches the window and the period before it, and counts every execution. A skipped or superseded\n" +
			"one is none, and a failure still counts after its re-run has passed.",
		Example: "  gh-oncall health\n  gh-oncall health --job safe_outputs --since 7d --markdown",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query.Since = time.Duration(since)
			return d.health(cmd.Context(), query)
		},
	}
	cmd.Flags().Var(&since, "since", "the length of the window")
	cmd.Flags().StringVar(&query.Job, "job", "", "count the job with this `NAME`, and its matrix legs, in place of whole runs")
	cmd.Flags().StringVar(&query.Workflow, "workflow", "", "count only the workflow with this `NAME`")
	return d.flags(cmd)
}

// openReport opens the cache for a report on one repository, and fills the demo's on first use.
func (d *document) openReport(ctx context.Context) (string, error) {
	_, repo, err := d.openOne(ctx)
	if err == nil && d.demo {
		_, err = d.quietBoard(ctx)
	}
	return repo, err
}

func (d *document) health(ctx context.Context, query triage.HealthQuery) error {
	repo, err := d.openReport(ctx)
	if err != nil {
		return err
	}
	h, stopped := d.cache.Health(ctx, repo, query, d.progress)
	if h.Repo == "" {
		return stopped
	}
	err = emit(d.app, h, func() error {
		scope := slices.DeleteFunc([]string{h.Repo, h.Workflow, h.Job}, func(part string) bool { return part == "" })
		d.title("Health of " + strings.Join(scope, " / ") + ", " + period(h.From, h.To))
		d.healthSummary(h)
		d.gaps(h.Gaps)
		d.trend(h.Trend)
		d.healthClusters(h)
		d.healthWorkflows(h)
		d.list("Notes", h.Notes)
		return nil
	})
	return cmp.Or(err, d.shortfall(h.Gaps, stopped))
}

func period(from, to time.Time) string {
	return from.UTC().Format("Jan 2 15:04") + " to " + to.UTC().Format("Jan 2 15:04 UTC")
}

// rate never rounds a failure away.
func rate(percent *float64) string {
	switch {
	case percent == nil:
		return "-"
	case *percent == math.Trunc(*percent):
		return fmt.Sprintf("%.0f%%", *percent)
	}
	return fmt.Sprintf("%.2f%%", min(max(*percent, 0.01), 99.99))
}

func tallyWords(t triage.Tally) string {
	words := "no rate: nothing was executed in " + counted(t.Runs, "run")
	if t.SuccessRate != nil {
		words = fmt.Sprintf("%s succeeded: %d of %s, and %d failed, in %s", rate(t.SuccessRate), t.Succeeded, counted(t.Executed, "execution"), t.Failed, counted(t.Runs, "run"))
	}
	if t.Partial {
		words += " (partial data)"
	}
	return words
}

func (d *document) healthSummary(h triage.Health) {
	d.item(tallyWords(h.Tally))
	if h.Declined > 0 && h.RateWithoutDeclines != nil {
		d.item(rate(h.RateWithoutDeclines) + " without the " + counted(h.Declined, "policy decline"))
	}
	d.item("the period before", tallyWords(h.Previous))
	if a := h.Audit; len(a.Findings) > 0 {
		d.item("cached audit findings", severities(a), counted(len(a.NotInspected), "run")+" not inspected", asInvoked("`gh-oncall audit` has more"))
	}
}

// trend draws each day's failures, since rates near 100% would all look alike.
func (d *document) trend(days []triage.HealthDay) {
	const barWidth, daysShown = 24, 31
	failedShare := func(day triage.HealthDay) float64 { return float64(day.Failed) / float64(max(day.Executed, 1)) }
	header, worst := []string{"day (UTC)", "success", "executed", "failed", "data"}, 0.0
	for _, day := range days {
		worst = max(worst, failedShare(day))
	}
	chart := (d.markdown || d.laidOut()) && worst > 0
	if chart {
		header = append(header, "share failed, up to "+rate(new(100*worst)))
	}
	var rows [][]cell
	for _, day := range slices.Backward(days) {
		row := cells(day.Date, rate(day.SuccessRate), day.Executed, day.Failed, "whole")
		if day.Partial {
			row[4].text = "partial"
		}
		if chart {
			row = append(row, cell{text: d.alarm(strings.Repeat("█", int(math.Ceil(barWidth*failedShare(day)/worst))), true)})
		}
		rows = append(rows, row)
	}
	d.grid("By day", header, rows, daysShown)
}

func (d *document) healthClusters(h triage.Health) {
	d.grid("Clusters in this period", []string{"id", "class", "times", "ever", "first", "open", "match", "cause"}, mapped(h.Clusters, func(c triage.HealthCluster) []cell {
		ever, open := c.Ordinal, "-"
		if c.New {
			ever += " new"
		}
		if c.Priority != "" {
			open = fmt.Sprint(c.DaysUnresolved, "d")
		}
		return cells(c.ID, c.Class, c.InWindow, ever, c.FirstSeen.UTC().Format("Jan 2"), open, c.Match, c.Title)
	}), rowsShown)
	d.grid("Work items", []string{"rank", "id", "ever", "open", "suggests", "cause"}, mapped(h.WorkItems, func(c triage.HealthCluster) []cell {
		return cells(d.alarm(c.Priority, c.Priority == "P0"), c.ID, c.Occurrences, fmt.Sprint(c.DaysUnresolved, "d"), c.Suggests, c.Title)
	}), rowsShown)
	d.grid("Tracked, and quiet in this period", []string{"id", "ever", "last", "cause"}, mapped(h.Quiet, func(c triage.HealthCluster) []cell {
		return cells(c.ID, c.Occurrences, c.LastSeen.UTC().Format("Jan 2"), c.Title)
	}), rowsShown)
}

func (d *document) healthWorkflows(h triage.Health) {
	failing := slices.DeleteFunc(slices.Clone(h.Workflows), func(w triage.WorkflowHealth) bool { return w.Failed == 0 && w.Unread == 0 })
	heading := fmt.Sprintf("Workflows with failures (%d of %d)", len(failing), len(h.Workflows))
	d.grid(heading, []string{"workflow", "failed", "failure rate", "flake rate", "time lost"}, mapped(failing, func(w triage.WorkflowHealth) []cell {
		if w.Unread > 0 {
			w.Name += " (partial)"
		}
		return cells(w.Name, fmt.Sprintf("%d of %d", w.Failed, w.Executed), rate(w.FailureRate), rate(w.FlakeRate), fmt.Sprint((w.LostSeconds+59)/60, " min"))
	}), rowsShown)
	d.grid("Waiting for approval", []string{"workflow", "held", "oldest"}, mapped(h.Approvals, func(w triage.ApprovalWait) []cell {
		return cells(w.Workflow, fmt.Sprintf("%d of %d", w.Waiting, w.Runs), age(h.To, w.Oldest))
	}), rowsShown)
}
