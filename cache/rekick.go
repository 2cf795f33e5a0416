package cache

import (
	"context"
	"fmt"
	"slices"

	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

// PlanRekicks returns one plan for each run. With fresh set it reads the runs
// from GitHub first, and a run that cannot be read comes back Refused.
func (c *Cache) PlanRekicks(ctx context.Context, runs []triage.RunRef, fresh bool) ([]triage.Action, error) {
	unread := map[triage.RunRef]error{}
	if fresh {
		if err := c.refreshAll(ctx, runs, unread); err != nil {
			return nil, err
		}
	}
	board, err := c.Board(ctx)
	if err != nil {
		return nil, err
	}
	plans := make([]triage.Action, len(runs))
	for i, ref := range runs {
		_, repo, err := c.find(ctx, ref.Repo)
		if err == nil {
			plans[i], err = c.planRekick(ctx, board, repo, ref.ID)
		}
		if err != nil {
			return nil, err
		}
		if err := unread[ref]; err != nil {
			gap := gapOf(err)
			plans[i].Status, plans[i].Reason, plans[i].Detail, plans[i].Skips = triage.Refused, gap.Kind, gap.Detail, nil
		}
	}
	return plans, nil
}

func (c *Cache) refreshAll(ctx context.Context, runs []triage.RunRef, unread map[triage.RunRef]error) error {
	byRepo := map[string][]triage.RunRef{}
	for _, ref := range runs {
		byRepo[ref.Repo] = append(byRepo[ref.Repo], ref)
	}
	for repo, refs := range byRepo {
		s, err := c.connect(ctx, repo, forPlanning, nil)
		if err != nil && (len(byRepo) == 1 || ctx.Err() != nil) {
			return err
		}
		if err != nil {
			for _, ref := range refs {
				unread[ref] = err
			}
			continue
		}
		err = each(ctx, s, "plan", refs, func(ctx context.Context, ref triage.RunRef) error {
			err := s.refresh(ctx, ref.ID)
			s.mu.Lock()
			defer s.mu.Unlock()
			unread[ref] = err
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Cache) planRekick(ctx context.Context, board *triage.Board, repo store.Repo, id int64) (triage.Action, error) {
	facts := triage.RekickFacts{Repo: repo.Name}
	var err error
	if facts.Run, err = c.store.Run(ctx, repo.Key, id); err != nil {
		return triage.Action{}, err
	}
	if facts.Run.ID == 0 {
		skip := triage.Skip{Reason: "unread", Detail: fmt.Sprintf("run %d is not in the cache: sync first", id), Firm: true}
		plan := triage.Action{Kind: triage.Rekick, Repo: repo.Name, Skips: []triage.Skip{skip}}
		plan.Run, plan.Summary = id, fmt.Sprintf("re-kick run %d", id)
		return plan.Allowing(nil), nil
	}
	if facts.Later, err = c.store.RunsAfter(ctx, repo.Key, facts.Run); err != nil {
		return triage.Action{}, err
	}
	facts.Pull, err = c.store.Pull(ctx, repo.Key, facts.Run.Pull)
	return board.PlanRekick(facts), err
}

// refresh reads afresh all that a run's plan rests on.
func (s *session) refresh(ctx context.Context, id int64) error {
	run, err := s.readRun(ctx, id)
	if err != nil || run.Gone || !run.Completed() || run.Conclusion == "success" {
		return err
	}
	if err := s.inspect(ctx, id); err != nil {
		return err
	}
	// The unfiltered list is never stale; the filtered one reaches further back.
	newer, more, err := s.api.Runs(ctx, 1)
	if err == nil && more && !slices.ContainsFunc(newer, func(listed triage.Run) bool { return listed.ID == id }) {
		var alike []triage.Run
		alike, err = s.api.RunsLike(ctx, run)
		newer = append(newer, alike...)
	}
	if err == nil {
		err = s.saveRuns(ctx, newer, run.Created, false)
	}
	if err == nil && run.ForPull() {
		_, err = s.readPullState(ctx, run)
	}
	return failing(err, "check what has happened since run %d", id)
}

// rekick checks the run once more, and sends its one request.
func (k *courier) rekick(ctx context.Context) error {
	a := &k.action
	if err := k.refresh(ctx, a.Run); err != nil {
		return fmt.Errorf("not sent: %w", err)
	}
	board, err := k.Board(ctx)
	if err != nil {
		return err
	}
	plan, err := k.planRekick(ctx, board, k.repo, a.Run)
	if err != nil {
		return err
	}
	if plan = plan.Allowing(a.Overrides); plan.Status == triage.Skipped {
		return k.finish(ctx, triage.Skipped, plan.Reason, plan.Detail)
	}
	if plan.Attempt != a.Attempt {
		return k.finish(ctx, triage.Skipped, "changed", fmt.Sprintf("it was re-run since you looked, and attempt %d failed: look at that first", plan.Attempt))
	}
	answer, err := k.write(ctx, func(ctx context.Context) error { return k.api.RerunFailedJobs(ctx, a.Run) })
	switch {
	case err != nil:
		return err
	case isUnclear(answer):
		*a = unclear(*a, triage.CleanLine(answer.Error()))
	case answer != nil:
		return answer
	default:
		a.Status, a.Outcome = triage.Sent, triage.OutcomeRunning
	}
	if err := k.record(ctx); err != nil {
		return err
	}
	// This only brings the cache up to date, and a later sync does it if it fails.
	_, _ = k.followRekick(ctx, *a)
	return nil
}
