package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/triage"
)

type clusterJSON struct {
	ID          string            `json:"id"`
	Repo        string            `json:"repo"`
	Title       string            `json:"title"`
	Class       triage.Class      `json:"class"`
	Confidence  triage.Confidence `json:"confidence"`
	State       triage.State      `json:"state"`
	Occurrences int               `json:"occurrences"`
	FirstSeen   time.Time         `json:"first_seen"`
	LastSeen    time.Time         `json:"last_seen"`
	Runs        []int64           `json:"runs"`
	Issues      []int             `json:"issues"`
	Fingerprint string            `json:"fingerprint"`
	Security    bool              `json:"security"`
	Red         bool              `json:"red"`
	VerdictBy   string            `json:"verdict_by,omitempty"`
	Warning     string            `json:"warning,omitempty"`
}

func clusterOf(row triage.Row) clusterJSON {
	c := row.Cluster
	return clusterJSON{
		ID: c.ID, Repo: c.Repo, Title: c.Title, Class: c.Verdict.Class, Confidence: c.Verdict.Confidence, State: c.State,
		Occurrences: c.Count, FirstSeen: wire(c.FirstSeen), LastSeen: wire(c.LastSeen),
		Runs: mapped(c.Occurrences, func(o triage.Occurrence) int64 { return o.Run }), Issues: orEmpty(c.Issues),
		Fingerprint: c.Fingerprint, Security: c.Security, Red: c.Red, VerdictBy: c.Verdict.By, Warning: c.Verdict.Warning,
	}
}

const queryHelp = "A query holds fuzzy words and the terms class:, state:, repo:, workflow:, branch:, label:\n" +
	"and is:blocked, is:snoozed, is:dormant, is:unread, is:security, is:red."

func (a *app) listCommand() *cobra.Command {
	return a.printFlags(&cobra.Command{
		Use:               "list [QUERY]",
		Short:             "List the clusters of failures, by impact",
		Long:              "Reads only the cache.\n" + queryHelp,
		Example:           "  gh-oncall list\n  gh-oncall list class:flake branch:main\n  gh-oncall list --jq '.[] | select(.state == \"regressed\") | .id'",
		ValidArgsFunction: completeQuery,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.list(cmd.Context(), strings.Join(args, " ")) },
	})
}

func (a *app) filtered(ctx context.Context, query string) (*triage.Board, triage.Filter, error) {
	filter, err := triage.ParseFilter(query)
	if err != nil {
		return nil, filter, err
	}
	board, err := a.board(ctx)
	return board, filter, err
}

func (a *app) list(ctx context.Context, query string) error {
	board, filter, err := a.filtered(ctx, query)
	if err != nil {
		return err
	}
	clusters := mapped(filter.Apply(board.Failures), clusterOf)
	if len(clusters) == 0 {
		a.sayNone("failures", query)
	}
	return emit(a, clusters, func() error {
		return a.records([]string{"ID", "CLASS", "STATE", "RUNS", "LAST", "ISSUES", "CAUSE"}, mapped(clusters, func(c clusterJSON) []string {
			issues := issueList(c.Issues)
			if earlier := len(c.Issues) - 1; earlier > 1 && a.term.IsTerminalOutput() {
				issues = fmt.Sprintf("#%d +%d", slices.Max(c.Issues), earlier)
			}
			return []string{c.Repo, c.ID, string(c.Class), string(c.State), fmt.Sprint(c.Occurrences), a.when(board.Now, c.LastSeen), issues, c.Title}
		}), cutToFit)
	})
}

// sayNone explains an empty list. Beside JSON it speaks only of a query, which may be gh's list of fields by habit.
func (a *app) sayNone(things, query string) {
	if query != "" {
		a.say("no %s in the cache match %q", things, query)
	} else if !a.wantsJSON() {
		a.say("no %s in the cache", things)
	}
}

func issueList(numbers []int) string {
	return strings.Join(mapped(numbers, func(n int) string { return fmt.Sprintf("#%d", n) }), " ")
}
