package cache

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/triage"
)

// settleAfter is how long a read may lag. A write that has left no trace by then never arrived.
const settleAfter = 5 * time.Minute

// Follow finds out what became of running re-kicks and unclear sends, and returns those that have just ended.
func (c *Cache) Follow(ctx context.Context) ([]triage.Action, error) {
	if _, err := c.reap(ctx); err != nil || c.options.Offline {
		return nil, err
	}
	var ended []triage.Action
	var errs []error
	for _, repo := range c.options.Repos {
		stored, err := c.store.Repo(ctx, repo.Host, repo.Name)
		var open, done []triage.Action
		if err == nil {
			open, err = c.store.Unsettled(ctx, stored.Key)
		}
		var s *session
		if len(open) > 0 {
			s, err = c.connect(ctx, repo.Name, forSending, nil)
		}
		if err == nil && s != nil {
			done, err = s.follow(ctx)
		}
		ended, errs = append(ended, done...), append(errs, err)
	}
	return ended, errors.Join(errs...)
}

func (s *session) follow(ctx context.Context) (ended []triage.Action, err error) {
	if _, err := s.reap(ctx); err != nil {
		return nil, err
	}
	open, err := s.store.Unsettled(ctx, s.repo.Key)
	for _, a := range open {
		follow := s.followEdit
		if a.Kind == triage.Rekick {
			follow = s.followRekick
		}
		a, followErr := follow(ctx, a)
		if err = errors.Join(err, followErr); s.stops(followErr) {
			break
		}
		if a.Status != triage.Unclear && a.Outcome != triage.OutcomeRunning {
			ended = append(ended, a)
		}
	}
	return ended, err
}

const notReceived = "GitHub never took it, so it can be sent again"

// followRekick lets the run's attempt number settle a re-kick, and its jobs tell the outcome.
func (s *session) followRekick(ctx context.Context, a triage.Action) (triage.Action, error) {
	run, err := s.readRun(ctx, a.Run)
	if err == nil && run.Attempt > a.Attempt && (run.Completed() || run.Attempt > a.Attempt+1) {
		if err = s.inspect(ctx, a.Run); err == nil {
			run, err = s.store.Run(ctx, s.repo.Key, a.Run)
		}
	}
	if err != nil {
		return a, err
	}
	was, overdue := a, s.now().Sub(a.Due) > settleAfter
	switch {
	case run.Attempt > a.Attempt:
		a.Status, a.Reason, a.Detail, a.Outcome = triage.Sent, "", "", triage.RekickOutcome(run, a.Attempt)
	case a.Status == triage.Sent && (overdue || run.Gone):
		a.Outcome, a.Detail = triage.OutcomeUnknown, "GitHub accepted it, but shows no new attempt"
	case overdue && run.Gone:
		a.Status, a.Reason, a.Detail = triage.Expired, "gone", "the run was deleted before its attempt number could tell"
	case overdue:
		a.Status, a.Reason, a.Detail, a.Outcome = triage.Refused, "not_received", notReceived, triage.OutcomeRefused
	}
	if a.Status != was.Status || a.Outcome != was.Outcome {
		_, err = s.store.Advance(ctx, a, was.Status)
	}
	return a, err
}

// followEdit looks on the issue for the trace of an unclear step.
func (s *session) followEdit(ctx context.Context, a triage.Action) (triage.Action, error) {
	doubtful := func(step triage.Step) bool { return step.Status == triage.Unclear || step.Status == triage.Sending }
	again := a // the person may have repeated it since, and so finished the steps that were given up
	again.Steps = replan(a.Steps, func(step triage.Step) bool { return step.Status == triage.Skipped && step.Reason == a.Reason })
	steps, err := s.review(ctx, again)
	steps = abandonSteps(steps, a.Reason)
	overdue := s.now().Sub(a.Due) > settleAfter
	switch {
	case err != nil && !github.Absent(err) && github.KindOf(err) != threadChanged:
		return a, err
	case err != nil:
		a.Status, a.Reason, a.Detail = triage.Expired, gapOf(err).Kind, "whether it arrived can no longer be told: "+gapOf(err).Detail
	case slices.ContainsFunc(steps, doubtful) && !overdue:
		return a, nil
	case slices.ContainsFunc(steps, doubtful):
		a.Status, a.Reason, a.Detail = triage.Refused, "not_received", notReceived
		i := slices.IndexFunc(steps, doubtful)
		steps[i].Status, steps[i].Reason = a.Status, a.Reason
		a.Steps = steps
	case slices.ContainsFunc(steps, func(step triage.Step) bool { return step.Status != triage.Sent && step.Reason != "already_done" }):
		a.Status, a.Reason, a.Detail, a.Steps = triage.Refused, "partly_sent", "it arrived, but the steps after it were not sent: repeat the action to finish it", steps
	default:
		a.Status, a.Reason, a.Detail, a.Steps = triage.Sent, "", "", steps
	}
	_, err = s.store.Advance(ctx, a, triage.Unclear)
	return a, err
}
