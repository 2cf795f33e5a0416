package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/term"
	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/cache"
	"github.com/gh-oncall/gh-oncall/triage"
)

// writeFlags gives a command that writes --dry-run and --yes, beside --json and --jq.
func (a *app) writeFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.dryRun, "dry-run", false, "show the plan and send nothing")
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "send without asking")
	return a.printFlags(cmd)
}

// openToWrite opens the cache, and refuses at once what could not be sent in the end.
func (a *app) openToWrite(ctx context.Context) (*cache.Cache, error) {
	c, err := a.open(ctx)
	if err != nil || a.dryRun {
		return c, err
	}
	if err := c.Writable(); err != nil {
		return nil, fmt.Errorf("refused: %w", err)
	}
	if !a.yes && (!term.IsTerminal(a.in) || !term.IsTerminal(os.Stderr)) {
		return nil, errors.New("there is no terminal to ask on: add --yes to send, or --dry-run to see the plan")
	}
	return c, nil
}

func (a *app) confirm(ctx context.Context, question string) error {
	if a.yes {
		return nil
	}
	a.clearProgress()
	fmt.Fprintf(a.err, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(a.in).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
		fmt.Fprintln(a.err)
	}
	return errCancelled
}

// submit queues the plans: all of them, or none.
func (a *app) submit(ctx context.Context, plans []triage.Action) ([]triage.Action, error) {
	actions, err := a.cache.Submit(ctx, plans, 0)
	if err != nil {
		_, err = a.takeBack(ctx, actions, err)
		return nil, err
	}
	return actions, nil
}

// takeBack keeps what a stopped command has queued from being sent by a later one, and returns how that ended.
func (a *app) takeBack(ctx context.Context, actions []triage.Action, cause error) ([]triage.Action, error) {
	stopped, err := a.cache.Stop(context.WithoutCancel(ctx), pendingIDs(actions))
	return stopped, errors.Join(cause, err)
}

func pendingIDs(actions []triage.Action) (ids []int64) {
	for _, action := range actions {
		if action.Status.Pending() {
			ids = append(ids, action.ID)
		}
	}
	return ids
}

// deliveries returns what tells of a batch's progress. The result has the details.
func (a *app) deliveries(total int) func(cache.Delivery) {
	ended := 0
	var paused time.Time
	return func(d cache.Delivery) {
		if d.Until.After(paused) {
			paused = d.Until
			a.say("GitHub's rate limit pauses this until %s; ctrl+c stops it", paused.Local().Format(time.TimeOnly))
		}
		if !d.Action.Status.Pending() {
			ended++
		}
		shown := a.status(fmt.Sprintf("sending %d of %d; ctrl+c stops it", min(ended+1, total), total))
		if !shown && total > 1 && !d.Action.Status.Pending() {
			a.say("[%d/%d] %s: %s", ended, total, d.Action.Target(), d.Action.Status)
		}
	}
}

// send sends the queued ones among the actions, and returns all as they ended.
// When it is stopped, what has not left is taken back.
func (a *app) send(ctx context.Context, actions []triage.Action) ([]triage.Action, error) {
	ids := pendingIDs(actions)
	sent, err := a.cache.Send(ctx, ids, a.deliveries(len(ids)))
	if err != nil {
		sent, err = a.takeBack(ctx, actions, err)
	}
	actions = slices.Clone(actions)
	for i := range actions {
		if j := slices.IndexFunc(sent, func(s triage.Action) bool { return s.ID == actions[i].ID }); j >= 0 {
			sent[j].Warnings, sent[j].Cost, sent[j].Effect = actions[i].Warnings, actions[i].Cost, actions[i].Effect
			actions[i] = sent[j]
		}
	}
	return actions, err
}

// reported maps the outbox's states onto the five that the commands print.
func reported(status triage.Status, reason string) (triage.Status, string) {
	switch status {
	case triage.Undone:
		return triage.Skipped, "cancelled"
	case triage.Queued:
		return triage.Skipped, "interrupted"
	case triage.Expired:
		return triage.Skipped, reason
	case triage.Sending:
		return triage.Unclear, "no_answer"
	}
	return status, reason
}

// failure returns the error for an action that did not get through, or nil.
func failure(action triage.Action) error {
	if action.Status != triage.Refused && action.Status != triage.Unclear {
		return nil
	}
	err := fmt.Errorf("%s %s: %s: %s", action.Kind, action.Target(), action.Status, action.Detail)
	if action.Reason == "login" {
		return loginError{err}
	}
	return err
}

// A loginError counts as errNoLogin, and keeps its own words.
type loginError struct{ error }

func (loginError) Is(target error) bool { return target == errNoLogin }
