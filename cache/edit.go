package cache

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/triage"
)

// threadChanged refuses a decision on a thread that is no longer what the person read.
const threadChanged github.Kind = "changed"

// editIssue takes an action on an issue through its steps, each at most once.
func (k *courier) editIssue(ctx context.Context) error {
	a := &k.action
	steps, err := k.review(ctx, *a)
	if err != nil {
		return err
	}
	a.Steps = steps
	for i := range a.Steps {
		switch step := &a.Steps[i]; {
		case step.Status == triage.Sending && !repeatable(step.Kind):
			return k.leaveUnclear(ctx, i, "its process ended while sending it")
		case step.Status == triage.Sending || step.Status == triage.Planned:
			if err := k.takeStep(ctx, i); err != nil || a.Status == triage.Unclear {
				return err
			}
		}
	}
	if !slices.ContainsFunc(a.Steps, func(step triage.Step) bool { return step.Status == triage.Sent }) && a.Kind != triage.Judge {
		return k.finish(ctx, triage.Skipped, "already_done", "GitHub already has this, so nothing was sent")
	}
	// Read back first, so that a board never shows the action as done beside the issue as it was.
	_, _ = k.review(ctx, *a)
	return k.finish(ctx, triage.Sent, "", "")
}

// repeatable reports whether sending a step twice does no more than sending it once.
func repeatable(kind triage.StepKind) bool {
	return kind != triage.StepComment && kind != triage.StepCreate
}

// review reads afresh what an action is about, and returns its steps with those already in effect marked.
func (s *session) review(ctx context.Context, a triage.Action) ([]triage.Step, error) {
	if a.Kind == triage.FileIssue {
		return s.reviewFiling(ctx, a)
	}
	issue, err := s.readIssue(ctx, a.Issue)
	if err != nil {
		return nil, err
	}
	triagers, err := s.store.Triagers(ctx, s.repo.Key)
	if err != nil {
		return nil, err
	}
	if a.By != "" {
		triagers[strings.ToLower(a.By)] = true // whatever it counts for, our own comment must be found again
	}
	steps, err := s.options.Rules.Review(a, s.repo.Repo, issue, triagers)
	if err != nil {
		return nil, &github.Error{Kind: threadChanged, Message: err.Error()}
	}
	return steps, nil
}

func (s *session) reviewFiling(ctx context.Context, a triage.Action) ([]triage.Step, error) {
	if err := s.syncIssues(ctx, false); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.gaps, func(gap triage.Gap) bool { return !gap.Final }); i >= 0 {
		return nil, &github.Error{Kind: github.Server, Message: "it may already have an issue: " + s.gaps[i].Detail}
	}
	board, err := s.Board(ctx)
	if err != nil {
		return nil, err
	}
	step := a.Steps[0]
	if row, _ := board.Cluster(a.Clusters[0]); row.Issue != nil && step.Status == triage.Planned {
		step.Status, step.Reason = triage.Skipped, "already_done"
	} else if row.Issue != nil {
		step.Status, step.Reason = triage.Sent, ""
	}
	return []triage.Step{step}, nil
}

func (k *courier) takeStep(ctx context.Context, i int) error {
	a := &k.action
	if err := k.awaitTurn(ctx); err != nil {
		return err
	}
	request, err := k.request(ctx, a.Steps[i])
	if err != nil {
		return err
	}
	a.Steps[i].Status = triage.Sending
	answer, err := k.write(ctx, request)
	switch {
	case err != nil || github.KindOf(answer) == github.RateLimited:
		a.Steps[i].Status = triage.Planned
	case isUnclear(answer):
		if steps, err := k.review(ctx, *a); err != nil || steps[i].Status != triage.Sent {
			return k.leaveUnclear(ctx, i, triage.CleanLine(answer.Error()))
		}
		fallthrough
	case answer == nil:
		a.Steps[i].Status = triage.Sent
		return k.record(ctx)
	default:
		a.Steps[i].Status, a.Steps[i].Reason = triage.Refused, string(github.KindOf(answer))
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("%s: %w", a.Steps[i].Kind, answer)
}

// leaveUnclear stops at a step that may have taken effect. The steps after it depend on it.
func (k *courier) leaveUnclear(ctx context.Context, i int, why string) error {
	k.action = unclear(k.action, why)
	k.action.Steps[i].Status, k.action.Steps[i].Reason = triage.Unclear, k.action.Reason
	k.action.Steps = abandonSteps(k.action.Steps, k.action.Reason)
	return k.record(ctx)
}

func (k *courier) request(ctx context.Context, step triage.Step) (func(context.Context) error, error) {
	a, api := k.action, k.api
	var exact github.Exact
	var err error
	if step.Kind == triage.StepBody || step.Kind == triage.StepRemoveLabel {
		exact, err = api.ExactIssue(ctx, a.Issue)
	}
	return func(ctx context.Context) error {
		switch step.Kind {
		case triage.StepBody:
			return api.SetBody(ctx, a.Issue, a.IssueBody(exact.Body))
		case triage.StepAddLabel:
			return api.AddLabel(ctx, a.Issue, step.Label)
		case triage.StepRemoveLabel:
			return api.RemoveLabel(ctx, a.Issue, exact.Label(step.Label))
		case triage.StepComment:
			return api.Comment(ctx, a.Issue, a.CommentBody())
		case triage.StepReopen:
			return api.SetState(ctx, a.Issue, "open", "reopened")
		case triage.StepCreate:
			return api.CreateIssue(ctx, a.Title, a.Text)
		case triage.StepClose:
			if a.Mode == triage.Drop {
				return api.SetState(ctx, a.Issue, "closed", "not_planned")
			}
			return api.SetState(ctx, a.Issue, "closed", "completed")
		}
		return fmt.Errorf("this version cannot send a %q step", step.Kind)
	}, err
}
