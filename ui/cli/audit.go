package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/triage"
)

func (a *app) auditCommand() *cobra.Command {
	d, since := &document{app: a}, span(day)
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check the gateway and firewall logs of every agent run",
		Long: "Reads each completed run's agent and firewall artifacts, once. A run whose logs are absent, expired\n" +
			"or unreadable is listed as not inspected, never as clean. It fails on a critical finding.",
		Example: "  gh-oncall audit\n  gh-oncall audit --since 3d --jq '.findings[].check'",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return d.audit(cmd.Context(), time.Duration(since)) },
	}
	cmd.Flags().Var(&since, "since", "the length of the window")
	return d.flags(cmd)
}

func (d *document) audit(ctx context.Context, since time.Duration) error {
	repo, err := d.openReport(ctx)
	if err != nil {
		return err
	}
	report, stopped := d.cache.Audit(ctx, repo, since, d.progress)
	if report.Repo == "" {
		return stopped
	}
	err = emit(d.app, report, func() error {
		d.printAudit(report)
		return nil
	})
	if err = cmp.Or(err, d.shortfall(report.Gaps, stopped)); err == nil && report.Critical > 0 {
		err = errors.New(counted(report.Critical, "critical finding"))
	}
	return err
}

func severities(a triage.Audit) string {
	return fmt.Sprintf("%d critical, %s, %d info", a.Critical, counted(a.Warnings, "warning"), a.Infos)
}

func (d *document) printAudit(a triage.Audit) {
	repo := triage.Repo{URL: a.RepoURL}
	d.title("Integrity audit of " + a.Repo + ", " + period(a.From, a.To))
	d.item(d.alarm(severities(a), a.Critical > 0))
	d.item(fmt.Sprintf("%s: %d inspected, %d not inspected, %d without an agent job", counted(a.Runs, "completed run"), a.Inspected, len(a.NotInspected), a.NotApplicable))
	if a.Running > 0 {
		d.item(counted(a.Running, "run") + " not finished, and left for the next audit")
	}
	if !a.Complete {
		d.item(d.alarm("incomplete", true), "what was not inspected cannot be called clean")
	}
	d.gaps(a.Gaps)
	if len(a.Findings) > 0 {
		d.heading("Findings")
	}
	for _, f := range a.Findings {
		d.item(d.alarm(f.Severity, f.Severity == "critical"), f.Check, runCell(repo, f.Run), f.Workflow, f.Detail)
	}
	d.grid("Not inspected", []string{"run", "workflow", "reason"}, mapped(a.NotInspected, func(u triage.Uninspected) []cell {
		return cells(runCell(repo, u.Run), u.Workflow, u.Reason)
	}), rowsShown)
	gravest := []string{"critical", "warning", "partial", "info", "clean"}
	runs := slices.SortedStableFunc(slices.Values(a.AgentRuns), func(x, y triage.AuditedRun) int {
		return slices.Index(gravest, x.Status) - slices.Index(gravest, y.Status)
	})
	d.grid("Runs", []string{"run", "workflow", "branch", "tagged", "filtered", "blocked", "status"}, mapped(runs, func(r triage.AuditedRun) []cell {
		status := d.alarm(r.Status, r.Status == "critical")
		if r.Damaged > 0 {
			status += ", " + counted(r.Damaged, "bad line")
		}
		return cells(runCell(repo, r.Run), r.Workflow, r.Branch, fmt.Sprintf("%d/%d", r.Tagged, r.Records), r.Filtered, r.Blocked, status)
	}), rowsShown)
}
