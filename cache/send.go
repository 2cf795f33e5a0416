package cache

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const (
	writeSpacing = time.Second // as GitHub asks
	outboxPoll   = 40 * time.Millisecond
)

// Delivery is news from the outbox.
type Delivery struct {
	Action triage.Action // after a change of its status
	Until  time.Time     // a rate limit holds it up until then
}

// Send waits until the actions are due, sends them one at a time, and returns
// them as they ended. If ctx ends first, a write under way is seen through, and
// the rest stays queued. progress may be nil.
func (c *Cache) Send(ctx context.Context, ids []int64, progress func(Delivery)) ([]triage.Action, error) {
	told := map[int64]Delivery{}
	now := c.now()
	for {
		lasting := context.WithoutCancel(ctx)
		actions, err := c.store.Actions(lasting, ids)
		nextWrite, milestoneErr := c.store.Milestone(lasting, store.NextWrite)
		if err = cmp.Or(err, milestoneErr); err != nil {
			return actions, err
		}
		now = latest(now, c.now()) // waiting counts even where the clock stands still
		var pause time.Time
		if nextWrite.Sub(now) > writeSpacing {
			pause = nextWrite
		}
		for _, a := range actions {
			news := Delivery{Action: a}
			if a.Status.Pending() {
				news.Until = pause
			}
			if last := told[a.ID]; progress != nil && (last.Action.Status != a.Status || news.Until.After(last.Until)) {
				told[a.ID] = news
				progress(news)
			}
		}
		if !slices.ContainsFunc(actions, func(a triage.Action) bool { return a.Status.Pending() }) {
			return actions, nil
		}
		if ctx.Err() != nil {
			return actions, ctx.Err()
		}
		sent := false
		if pause.IsZero() {
			if sent, err = c.sendNext(ctx, now); err != nil && ctx.Err() == nil {
				return actions, err
			}
		}
		if !sent && c.sleep(ctx, outboxPoll) == nil {
			now = now.Add(outboxPoll)
		}
	}
}

// sendNext deals with this process's oldest due action, unless another sender is at work.
func (c *Cache) sendNext(ctx context.Context, now time.Time) (bool, error) {
	if !c.sending.TryLock() {
		return false, nil
	}
	defer c.sending.Unlock()
	queue, err := c.queue(ctx)
	i := slices.IndexFunc(queue, func(a triage.Action) bool { return !a.Due.After(now) })
	if i < 0 {
		return false, err
	}
	// One writer at a time among all processes keeps their writes a second apart too.
	lock := flock.New(c.options.Path + ".send")
	defer lock.Close()
	if locked, err := lock.TryLock(); !locked {
		return false, err
	}
	return true, c.deliver(ctx, queue[i])
}

// queue returns this process's queued actions, oldest first.
func (c *Cache) queue(ctx context.Context) ([]triage.Action, error) {
	owner, err := c.owner.claim()
	if err != nil {
		return nil, err
	}
	pending, err := c.store.Pending(ctx)
	var queue []triage.Action
	for _, entry := range pending {
		if entry.Owner == owner && entry.Status == triage.Queued {
			queue = append(queue, entry.Action)
		}
	}
	return queue, err
}

// A courier carries one action to GitHub, and records each stage before it takes the next.
type courier struct {
	*session
	action triage.Action
	stored triage.Status // as the database has it
}

// errLost means that the action was undone while it was being prepared.
var errLost = errors.New("the action was taken back")

func (c *Cache) deliver(ctx context.Context, a triage.Action) error {
	if err := c.awaitTurn(ctx); err != nil {
		return err
	}
	s, err := c.connect(ctx, a.Repo, forSending, nil)
	if s == nil {
		s = &session{Cache: c}
	}
	k := &courier{session: s, action: a, stored: triage.Queued}
	if err == nil && a.Kind == triage.Rekick {
		err = k.rekick(ctx)
	} else if err == nil {
		err = k.editIssue(ctx)
	}
	if err == nil || errors.Is(err, errLost) {
		return nil
	}
	return k.fail(context.WithoutCancel(ctx), err)
}

func (c *Cache) awaitTurn(ctx context.Context) error {
	next, err := c.store.Milestone(ctx, store.NextWrite)
	if wait := next.Sub(c.now()); err == nil && wait > 0 {
		return c.sleep(ctx, min(wait, writeSpacing))
	}
	return err
}

// record stores the action as it stands.
func (k *courier) record(ctx context.Context) error {
	won, err := k.store.Advance(context.WithoutCancel(ctx), k.action, k.stored)
	if err == nil && !won {
		return errLost
	}
	if won {
		k.stored = k.action.Status
	}
	return err
}

func (k *courier) finish(ctx context.Context, status triage.Status, reason, detail string) error {
	k.action.Status, k.action.Reason, k.action.Detail = status, reason, detail
	return k.record(ctx)
}

// write commits the claim and then makes one request, which nothing interrupts
// or repeats. The first error is GitHub's answer, the second the database's.
func (k *courier) write(ctx context.Context, request func(context.Context) error) (answer, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	space := func() error { return k.store.SetMilestone(ctx, store.NextWrite, k.now().Add(writeSpacing)) }
	if err := space(); err != nil {
		return nil, err
	}
	k.action.Due = k.now()
	if err := k.finish(ctx, triage.Sending, "", ""); err != nil {
		return nil, err
	}
	answer = request(ctx)
	_ = space() // the answer must be recorded whatever becomes of this
	return answer, nil
}

func isUnclear(err error) bool {
	failure, ok := errors.AsType[*github.Error](err)
	return ok && failure.Unclear
}

// fail records why an action stopped with nothing unclear about it.
func (k *courier) fail(ctx context.Context, cause error) error {
	if _, ok := errors.AsType[*store.Error](cause); ok {
		return cause
	}
	failure, _ := errors.AsType[*github.Error](cause)
	kind := github.KindOf(cause)
	var err error
	switch {
	case errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded):
		err = k.finish(ctx, triage.Queued, "", "")
	case kind == github.RateLimited:
		err = cmp.Or(k.finish(ctx, triage.Queued, "", ""), k.store.SetMilestone(ctx, store.NextWrite, failure.RetryAt.Add(writeSpacing)))
	default:
		reason := cmp.Or(string(kind), "error")
		if k.action.Kind == triage.Rekick {
			k.action.Outcome = triage.OutcomeRefused
		}
		k.action.Steps = abandonSteps(k.action.Steps, reason)
		err = k.finish(ctx, triage.Refused, reason, triage.CleanLine(cause.Error()))
		if err == nil && (kind == github.Permission || kind == github.Login || kind == github.SSO) {
			err = k.skipTheRest(ctx)
		}
	}
	if errors.Is(err, errLost) {
		return nil
	}
	return err
}

// skipTheRest ends the queued actions that the same refusal would meet.
func (k *courier) skipTheRest(ctx context.Context) error {
	queue, err := k.queue(ctx)
	for _, a := range queue {
		if err == nil && a.Repo == k.action.Repo && (a.Kind == triage.Rekick) == (k.action.Kind == triage.Rekick) {
			a.Status, a.Reason, a.Detail = triage.Skipped, string(github.Permission), "not tried after a refusal: "+k.action.Detail
			a.Steps = abandonSteps(a.Steps, a.Reason)
			_, err = k.store.Advance(ctx, a, triage.Queued)
		}
	}
	return err
}

// abandonSteps marks the steps that will now never be tried.
func abandonSteps(steps []triage.Step, reason string) []triage.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		if steps[i].Status == triage.Planned {
			steps[i].Status, steps[i].Reason = triage.Skipped, reason
		}
	}
	return steps
}
