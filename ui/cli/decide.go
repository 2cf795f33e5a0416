package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/triage"
)

type stepJSON struct {
	Repo   string          `json:"repo"`
	Number int             `json:"number"`
	Step   triage.StepKind `json:"step"`
	Status triage.Status   `json:"status"`
	Reason string          `json:"reason"`
	Label  string          `json:"label,omitempty"`
	Detail string          `json:"detail,omitempty"`
}

func (a *app) decideCommand() *cobra.Command {
	var note string
	var hold, drop bool
	cmd := &cobra.Command{
		Use:   "decide ISSUE [OPTION]",
		Short: "Record a direction decision on an issue",
		Long: "Adds the decision to the body where a builder reads it, posts one comment, and removes\n" +
			"needs-human last. Without an option, the note is the decision. Repeating it does each step once.",
		Example:           "  gh-oncall decide 828 2 --note \"Cool down for a week.\"\n  gh-oncall decide 812 --note \"Rebase it by hand.\" --hold",
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: a.fromCache(decideWords),
		RunE: func(cmd *cobra.Command, args []string) error {
			decision := triage.Decision{Option: strings.Join(args[1:], ""), Note: note}
			if hold {
				decision.Mode = triage.Hold
			} else if drop {
				decision.Mode = triage.Drop
			}
			return a.editIssue(cmd.Context(), args[0], func(board *triage.Board, row triage.Row) (triage.Action, error) {
				if decision == (triage.Decision{}) {
					return triage.Action{}, undecided(row.Issue)
				}
				return board.PlanDecision(row, decision)
			})
		},
	}
	cmd.Flags().StringVar(&note, "note", "", "your own words, as `TEXT`")
	cmd.Flags().BoolVar(&hold, "hold", false, "record it, and keep needs-human")
	cmd.Flags().BoolVar(&drop, "drop", false, "drop the work: label it rejected, comment and close")
	cmd.MarkFlagsMutuallyExclusive("hold", "drop")
	return a.writeFlags(cmd)
}

// undecided lays out the choice for someone who named only the issue.
func undecided(issue *triage.Escalation) error {
	if len(issue.Options) == 0 {
		return fmt.Errorf("#%d has no open options: give the decision in your own words, with --note", issue.Number)
	}
	options := mapped(issue.Options, func(o triage.Option) string { return "\n  " + o.Key + "  " + o.Text })
	return fmt.Errorf("name one of the options of #%d, or give your own words with --note:%s", issue.Number, strings.Join(options, ""))
}

func (a *app) labelCommand() *cobra.Command {
	var add, remove []string
	cmd := &cobra.Command{
		Use:               "label ISSUE",
		Short:             "Add and remove labels on an issue",
		Long:              "Changes single labels, and leaves all others as they are.",
		Example:           "  gh-oncall label 828 --add triage:flake --remove discussing",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.fromCache(issueWords),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.editIssue(cmd.Context(), args[0], func(board *triage.Board, row triage.Row) (triage.Action, error) {
				return board.PlanLabels(row, add, remove)
			})
		},
	}
	cmd.Flags().StringSliceVar(&add, "add", nil, "a `LABEL` to add; repeat it for several")
	cmd.Flags().StringSliceVar(&remove, "remove", nil, "a `LABEL` to remove; repeat it for several")
	_ = cmd.RegisterFlagCompletionFunc("add", a.fromCache(absentLabels))
	_ = cmd.RegisterFlagCompletionFunc("remove", a.fromCache(presentLabels))
	return a.writeFlags(cmd)
}

// editIssue plans an action on an issue, asks, sends it, and prints each of its steps.
func (a *app) editIssue(ctx context.Context, arg string, plan func(*triage.Board, triage.Row) (triage.Action, error)) error {
	if _, err := a.openToWrite(ctx); err != nil {
		return err
	}
	board, row, err := a.issueToEdit(ctx, arg)
	if err != nil {
		return err
	}
	action, err := plan(board, row)
	if err != nil {
		return err
	}
	a.say("%s", action.Summary)
	if action.Effect != "" {
		a.say("effect: %s", action.Effect)
	}
	for _, warning := range action.Warnings {
		a.warn("%s", warning)
	}
	if a.dryRun {
		return a.printSteps(action)
	}
	if err := a.confirm(ctx, "Send it?"); err != nil {
		return err
	}
	actions, err := a.submit(ctx, []triage.Action{action})
	if err != nil {
		return err
	}
	actions, err = a.send(ctx, actions)
	if action = actions[0]; action.Status == triage.Expired || action.Status == triage.Skipped && action.Reason != "already_done" {
		err = errors.Join(err, errors.New("not sent: "+action.Detail))
	}
	printErr := a.printSteps(action)
	if action.Status != triage.Sent && slices.ContainsFunc(action.Steps, func(step triage.Step) bool { return step.Status == triage.Sent }) {
		a.warn("#%d has only the steps marked sent: repeat the command to finish it", action.Issue)
	}
	return errors.Join(err, printErr, failure(action))
}

// issueToEdit finds an issue as the person last saw it: in the cache or, failing that, on GitHub.
func (a *app) issueToEdit(ctx context.Context, arg string) (*triage.Board, triage.Row, error) {
	for fetched := false; ; fetched = true {
		board, err := a.quietBoard(ctx)
		if err != nil {
			return nil, triage.Row{}, err
		}
		t, err := parseTarget(board, arg)
		if err != nil {
			return nil, triage.Row{}, err
		}
		row, ok, err := t.findIssue(board)
		switch repos := t.repos(board); {
		case ok || err != nil:
			return board, row, err
		case t.cluster != "" || t.run || fetched:
			err = fmt.Errorf("%s is not an issue", arg)
		case len(repos) > 1:
			err = fmt.Errorf("%s is not in the cache: write it as OWNER/NAME#%d", arg, t.number)
		default:
			err = a.cache.ReadIssue(ctx, repos[0], int(t.number))
		}
		if err != nil {
			return nil, row, err
		}
	}
}

func (a *app) printSteps(action triage.Action) error {
	rows := mapped(action.Steps, func(step triage.Step) stepJSON {
		row := stepJSON{Repo: action.Repo, Number: action.Issue, Step: step.Kind, Label: step.Label}
		if step.Status == triage.Planned { // never reached, so it shares the action's fate
			step.Status, step.Reason = action.Status, action.Reason
		}
		if row.Status, row.Reason = reported(step.Status, step.Reason); row.Reason == action.Reason {
			row.Detail = action.Detail
		}
		return row
	})
	return emit(a, rows, func() error {
		return a.table([]string{"ISSUE", "STEP", "STATUS", "REASON"}, mapped(rows, func(row stepJSON) []string {
			return []string{fmt.Sprintf("#%d", row.Number), strings.TrimSpace(string(row.Step) + " " + row.Label), string(row.Status), row.Reason}
		}))
	})
}
