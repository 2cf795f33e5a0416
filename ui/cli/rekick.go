package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/triage"
)

const watchEvery = 2 * time.Second

type rekickJSON struct {
	Repo     string         `json:"repo"`
	Run      int64          `json:"run"`
	Status   triage.Status  `json:"status"`
	Reason   string         `json:"reason"`
	Detail   string         `json:"detail"`
	Outcome  triage.Outcome `json:"outcome"`
	Minutes  int            `json:"minutes"`
	Warnings []string       `json:"warnings"`
}

type rekickRequest struct {
	args                  []string
	blocked, force, watch bool
}

func (a *app) rekickCommand() *cobra.Command {
	var request rekickRequest
	cmd := &cobra.Command{
		Use:   "rekick [RUN|CLUSTER]...",
		Short: "Re-run failed jobs, where that cannot hurt",
		Long: "Reads each run afresh, skips what is unsafe or pointless and says why, and sends the rest\n" +
			"once each, a second apart. A skip fails the command only for a run that you name.",
		Example: "  gh-oncall rekick --blocked --dry-run\n  gh-oncall rekick 29242112096 --watch\n  gh-oncall rekick c-3f9a1c07be --yes",
		RunE: func(cmd *cobra.Command, args []string) error {
			request.args = args
			return a.rekick(cmd.Context(), request)
		},
	}
	cmd.Flags().BoolVar(&request.blocked, "blocked", false, "every re-run that a bot was refused")
	cmd.Flags().BoolVar(&request.force, "force", false, "override the skips that can be overridden, for runs named one by one")
	cmd.Flags().BoolVar(&request.watch, "watch", false, "wait for the outcomes, and fail unless all pass")
	return a.writeFlags(cmd)
}

func (a *app) rekick(ctx context.Context, request rekickRequest) error {
	if len(request.args) == 0 && !request.blocked {
		return errors.New("name a run or a cluster, or add --blocked")
	}
	c, err := a.openToWrite(ctx)
	if err != nil {
		return err
	}
	_, _ = c.Follow(ctx) // an unclear send that stays unsettled keeps its run skipped
	runs, named, err := a.rekickTargets(ctx, request)
	if err != nil {
		return err
	}
	actions, err := c.PlanRekicks(ctx, runs, !a.offline)
	if err != nil {
		return err
	}
	isNamed := func(action triage.Action) bool {
		return slices.Contains(named, triage.RunRef{Repo: action.Repo, ID: action.Run})
	}
	for i, plan := range actions {
		if request.force && plan.Status == triage.Skipped && isNamed(plan) {
			actions[i], _ = plan.Override() // one that cannot be overridden stays skipped, and says why
		}
	}
	var stopped error
	if !a.dryRun {
		if actions, stopped = a.sendRekicks(ctx, actions); errors.Is(stopped, errCancelled) {
			return stopped
		}
		if stopped == nil && request.watch {
			stopped = a.watch(ctx, actions)
		}
	}
	errs := []error{stopped, a.printRekicks(actions)}
	for _, action := range actions {
		errs = append(errs, failure(action))
		if action.Status == triage.Skipped && isNamed(action) {
			errs = append(errs, fmt.Errorf("run %d was skipped (%s): %s", action.Run, action.Reason, action.Detail))
		} else if request.watch && action.Status == triage.Sent && action.Outcome != triage.OutcomePassed {
			errs = append(errs, fmt.Errorf("run %d did not pass: %s", action.Run, action.Outcome))
		}
	}
	return errors.Join(errs...)
}

// rekickTargets returns the runs to plan for, and those of them that were named one by one.
func (a *app) rekickTargets(ctx context.Context, request rekickRequest) (runs, named []triage.RunRef, err error) {
	read := a.quietBoard // a run by its id needs no earlier sync
	if request.blocked {
		read = a.board
	}
	board, err := read(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, arg := range request.args {
		found, single, err := a.runsOf(ctx, board, arg)
		if err != nil {
			return nil, nil, err
		}
		if runs = append(runs, found...); single {
			named = append(named, found...)
		}
	}
	if request.force && len(named) == 0 {
		return nil, nil, errors.New("--force applies only to runs that are named one by one")
	}
	if request.blocked {
		runs = append(runs, board.BlockedRuns()...)
	}
	seen := map[triage.RunRef]bool{}
	return slices.DeleteFunc(runs, func(ref triage.RunRef) bool {
		defer func() { seen[ref] = true }()
		return seen[ref]
	}), named, nil
}

func (a *app) runsOf(ctx context.Context, board *triage.Board, arg string) (runs []triage.RunRef, single bool, err error) {
	t, err := parseTarget(board, arg)
	if err != nil {
		return nil, false, err
	}
	row, isIssue, err := t.findIssue(board)
	switch {
	case t.cluster != "":
		row, err = t.findCluster(board)
	case t.issue && !isIssue && err == nil:
		err = fmt.Errorf("%s is not a tracked issue in the cache", arg)
	case !isIssue && err == nil:
		ref, _, err := a.findRun(ctx, board, t)
		return []triage.RunRef{ref}, true, err
	}
	if err != nil {
		return nil, false, err
	}
	if runs = board.RekickTargets(row); len(runs) == 0 {
		err = fmt.Errorf("%s has no failed run to re-kick", arg)
	}
	return runs, false, err
}

func minutes(cost time.Duration) int { return int(math.Ceil(cost.Minutes())) }

func (a *app) sendRekicks(ctx context.Context, plans []triage.Action) ([]triage.Action, error) {
	planned, cost := 0, time.Duration(0)
	for _, plan := range plans {
		if plan.Status == triage.Planned {
			planned, cost = planned+1, cost+plan.Cost
		}
		if !a.yes {
			a.say("%s: %s", plan.Summary, strings.TrimSpace(string(plan.Status)+" "+remarks(plan)))
		}
	}
	if planned > 0 {
		if err := a.confirm(ctx, fmt.Sprintf("Re-kick %d of %d runs, for about %d runner minutes?", planned, len(plans), minutes(cost))); err != nil {
			return nil, err
		}
	}
	actions, err := a.cache.Submit(ctx, plans, 0)
	if err != nil {
		return actions, err
	}
	adopted, err := a.cache.Adopt(ctx)
	if err != nil {
		return actions, err
	}
	for _, action := range adopted {
		a.say("taking over what an ended process left unsent: %s", action.Summary)
		actions = append(slices.DeleteFunc(actions, func(own triage.Action) bool {
			return own.Run == action.Run && own.Repo == action.Repo && !own.Status.Pending()
		}), action)
	}
	return a.send(ctx, actions)
}

// watch follows the sent re-kicks, in place, until none is still running.
func (a *app) watch(ctx context.Context, actions []triage.Action) error {
	open := func(action triage.Action) bool {
		return action.Outcome == triage.OutcomeRunning || action.Status == triage.Unclear && action.Kind == triage.Rekick
	}
	for complained := ""; slices.ContainsFunc(actions, open); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(watchEvery):
		}
		if _, err := a.cache.Follow(ctx); err != nil && ctx.Err() == nil && err.Error() != complained {
			complained = err.Error()
			a.warn("%s; still watching", complained)
		}
		board, err := a.cache.Board(ctx)
		if err != nil {
			return err
		}
		for _, now := range board.Journal {
			i := slices.IndexFunc(actions, func(action triage.Action) bool { return action.ID == now.ID && open(action) })
			if i < 0 {
				continue
			}
			action := &actions[i]
			if action.Status, action.Reason, action.Detail, action.Outcome = now.Status, now.Reason, now.Detail, now.Outcome; !open(now) {
				a.say("%s: %s", now.Summary, now.Outcome)
			}
		}
	}
	return nil
}

func remarks(action triage.Action) string {
	if action.Detail != "" {
		return action.Detail
	}
	return strings.Join(action.Warnings, "; ")
}

func (a *app) printRekicks(actions []triage.Action) error {
	actions = slices.DeleteFunc(slices.Clone(actions), func(action triage.Action) bool { return action.Kind != triage.Rekick })
	rows := mapped(actions, func(action triage.Action) rekickJSON {
		status, reason := reported(action.Status, action.Reason)
		return rekickJSON{action.Repo, action.Run, status, reason, action.Detail, action.Outcome, minutes(action.Cost), orEmpty(action.Warnings)}
	})
	return emit(a, rows, func() error {
		if len(rows) == 0 {
			a.say("no blocked re-runs in the cache")
			return nil
		}
		table := make([][]string, len(rows))
		for i, row := range rows {
			result := strings.TrimSpace(row.Reason + " " + string(row.Outcome))
			table[i] = []string{strings.TrimPrefix(actions[i].Summary, "re-kick run "), string(row.Status), result, fmt.Sprint(row.Minutes), remarks(actions[i])}
		}
		return a.table([]string{"RUN", "STATUS", "RESULT", "MINUTES", "NOTE"}, table)
	})
}
