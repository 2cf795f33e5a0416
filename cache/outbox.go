package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

// abandonedFor is how long a dead process's unsent action is still what the person wants.
const abandonedFor = 15 * time.Minute

// Submit queues planned actions, to be sent once wait has passed; local ones are
// saved at once. It returns every plan, in order, as it then stands: one that
// was not Planned is unchanged, and a double comes back Skipped.
func (c *Cache) Submit(ctx context.Context, plans []triage.Action, wait time.Duration) ([]triage.Action, error) {
	var owner string
	if slices.ContainsFunc(plans, func(a triage.Action) bool { return a.Status == triage.Planned && !a.Local() }) {
		err := c.Writable()
		if err == nil {
			owner, err = c.owner.claim()
		}
		if err != nil {
			return nil, err
		}
	}
	abandoned, err := c.reap(ctx)
	if err != nil {
		return nil, err
	}
	actions := slices.Clone(plans)
	for i, a := range actions {
		if a.Status != triage.Planned {
			continue
		}
		if actions[i], err = c.enqueue(ctx, a, owner, wait, abandoned); err != nil {
			return actions[:i], err
		}
	}
	return actions, nil
}

func (c *Cache) enqueue(ctx context.Context, a triage.Action, owner string, wait time.Duration, abandoned []store.Entry) (triage.Action, error) {
	_, repo, err := c.find(ctx, a.Repo)
	if err != nil {
		return a, err
	}
	a.At, a.Due, a.Status = c.now(), c.now().Add(wait), triage.Queued
	if a.Local() {
		a.Due, a.Status = a.At, triage.Saved
	}
	for _, old := range abandoned {
		if old.Repo != a.Repo || onceKey(old.Action) != onceKey(a) {
			continue
		}
		if sameIntent(old.Action, a) {
			// The person asks again for what a dead process left, so that goes on where it stopped.
			won, err := c.store.TakeOver(ctx, old, owner)
			if won && a.Kind == triage.Decide {
				// A decision's comment can be looked for, so on the person's word it is sent if it is not there.
				old.Steps = replan(old.Steps, func(step triage.Step) bool { return step.Status == triage.Sending })
				_, err = c.store.Advance(ctx, old.Action, triage.Queued)
			}
			if won || err != nil {
				return old.Action, err
			}
		} else if _, err := c.giveUp(ctx, old.Action, "replaced", "its process ended before sending it, and a later action replaced it"); err != nil {
			return a, err
		}
	}
	var obstacle triage.Status
	if a.ID, obstacle, err = c.store.Enqueue(ctx, repo.Key, onceKey(a), owner, a); a.ID == 0 {
		a.Status, a.Reason, a.Detail = triage.Skipped, "duplicate", "the same is already on its way"
		switch {
		case a.Kind == triage.Decide:
			a.Detail = fmt.Sprintf("a decision on #%d is already on its way: undo it, or wait and then replace it", a.Issue)
		case obstacle == triage.Sent:
			a.Detail = "this was already done, and is never done twice"
		case obstacle == triage.Unclear:
			a.Detail = "an earlier try got no clear answer, and it is not sent twice: a later sync settles it"
		}
		if a.Kind == triage.Rekick {
			a.Reason = "running"
		}
	}
	return a, err
}

// onceKey is equal for actions that must not be under way together.
func onceKey(a triage.Action) string {
	switch a.Kind {
	case triage.Rekick:
		return fmt.Sprint("rekick ", a.Run, " ", a.Attempt)
	case triage.Decide:
		return fmt.Sprint("decide ", a.Issue)
	case triage.FileIssue:
		return "file " + a.Clusters[0]
	}
	return fmt.Sprint(a.Kind, " ", a.Issue, " ", versionOf(a.Add, a.Remove, a.Text))
}

func sameIntent(a, b triage.Action) bool {
	return a.Option == b.Option && a.Text == b.Text && a.Note == b.Note && a.Mode == b.Mode && slices.Equal(a.Overrides, b.Overrides)
}

// Undo takes back those of the actions that are local or still queued, and returns how many.
func (c *Cache) Undo(ctx context.Context, ids []int64) (int, error) { return c.store.Undo(ctx, ids) }

// Stop takes back the queued ones among the actions, gives up the remaining
// steps of one that has begun, and returns them all as they then stand.
func (c *Cache) Stop(ctx context.Context, ids []int64) ([]triage.Action, error) {
	_, err := c.store.Undo(ctx, ids)
	actions, readErr := c.store.Actions(ctx, ids)
	for _, a := range actions {
		if a.Status == triage.Queued && err == nil {
			_, err = c.giveUp(ctx, a, "interrupted", "it was stopped part-way: repeat it to send the remaining steps")
		}
	}
	if readErr == nil {
		actions, readErr = c.store.Actions(ctx, ids)
	}
	return actions, errors.Join(err, readErr)
}

// Hurry ends the undo wait of some actions.
func (c *Cache) Hurry(ctx context.Context, ids []int64) error {
	return c.store.Hurry(ctx, ids, c.now())
}

// Adopt takes over the unsent actions of dead processes, for [Cache.Send].
func (c *Cache) Adopt(ctx context.Context) ([]triage.Action, error) {
	abandoned, err := c.reap(ctx)
	if err != nil || len(abandoned) == 0 || c.Writable() != nil {
		return nil, err
	}
	owner, err := c.owner.claim()
	if err != nil {
		return nil, err
	}
	var adopted []triage.Action
	for _, entry := range abandoned {
		if _, _, err := c.find(ctx, entry.Repo); err != nil {
			continue // left to a process that watches its repository
		}
		won, err := c.store.TakeOver(ctx, entry, owner)
		if err != nil {
			return adopted, err
		}
		if won {
			adopted = append(adopted, entry.Action)
		}
	}
	return adopted, nil
}

// reap settles what dead processes left behind, and returns what can still be sent.
func (c *Cache) reap(ctx context.Context) (abandoned []store.Entry, err error) {
	pending, err := c.store.Pending(ctx)
	if err != nil || len(pending) == 0 {
		return nil, err
	}
	// Only an owner found dead before its rows are read can have no newer word on them.
	dead := map[string]bool{}
	for _, entry := range pending {
		dead[entry.Owner] = dead[entry.Owner] || !c.owner.alive(entry.Owner)
	}
	if pending, err = c.store.Pending(ctx); err != nil {
		return nil, err
	}
	for _, entry := range pending {
		kept := dead[entry.Owner]
		if kept && entry.Status == triage.Sending {
			entry.Action = interrupted(entry.Action)
			kept, err = c.store.Advance(ctx, entry.Action, triage.Sending)
		}
		if kept = kept && entry.Status == triage.Queued; kept && c.now().Sub(entry.Due) > abandonedFor {
			_, err = c.giveUp(ctx, entry.Action, "expired", "its process ended before sending it, too long ago to send it now")
		} else if kept {
			abandoned = append(abandoned, entry)
		}
		if err != nil {
			return nil, err
		}
	}
	return abandoned, nil
}

// interrupted is what becomes of an action whose process died while sending it.
func interrupted(a triage.Action) triage.Action {
	if a.Kind == triage.Rekick {
		return unclear(a, "its process ended while sending it")
	}
	a.Status = triage.Queued // its steps are held against the issue before any is sent
	return a
}

func unclear(a triage.Action, why string) triage.Action {
	a.Status, a.Reason, a.Detail = triage.Unclear, "no_answer", why+"; it may have arrived, so it is not sent again, and a later sync settles it"
	if a.Kind == triage.Rekick {
		a.Outcome = triage.OutcomeUnknown
	}
	return a
}

// giveUp ends a queued action that will not be sent.
func (c *Cache) giveUp(ctx context.Context, a triage.Action, reason, detail string) (bool, error) {
	a.Status, a.Reason, a.Detail = triage.Expired, reason, detail
	if slices.ContainsFunc(a.Steps, func(step triage.Step) bool { return step.Status == triage.Sending }) {
		a = unclear(a, "its process ended while sending it")
	}
	a.Steps = abandonSteps(a.Steps, a.Reason)
	return c.store.Advance(ctx, a, triage.Queued)
}

// replan returns the steps with some of them Planned again.
func replan(steps []triage.Step, which func(triage.Step) bool) []triage.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		if which(steps[i]) {
			steps[i].Status, steps[i].Reason = triage.Planned, ""
		}
	}
	return steps
}
