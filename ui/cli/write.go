package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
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
	cmd.ValidArgsFunction = cobra.NoFileCompletions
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
	if !a.yes && !term.IsTerminal(a.in) {
		return nil, errors.New("there is no terminal to ask on: add --yes to send, or --dry-run to see the plan")
	}
	return c, nil
}

func (a *app) confirm(ctx context.Context, question string) error {
	if a.yes {
		return nil
	}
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
	}
	return errCancelled
}

// send sends the queued ones among the actions, and returns all as they ended.
// When it is stopped, what has not left is taken back.
func (a *app) send(ctx context.Context, actions []triage.Action) ([]triage.Action, error) {
	var ids []int64
	for _, action := range actions {
		if action.Status.Pending() {
			ids = append(ids, action.ID)
		}
	}
	ended := 0
	var paused time.Time
	sent, err := a.cache.Send(ctx, ids, func(d cache.Delivery) {
		if d.Until.After(paused) {
			paused = d.Until
			a.say("GitHub's rate limit pauses this until %s; ctrl+c stops it", paused.Local().Format(time.TimeOnly))
		}
		if !d.Action.Status.Pending() {
			ended++
			a.say("[%d/%d] %s: %s", ended, len(ids), d.Action.Summary, d.Action.Status)
		}
	})
	if ctx.Err() != nil {
		lasting := context.WithoutCancel(ctx)
		_, undoErr := a.cache.Undo(lasting, ids)
		sent, _ = a.cache.Send(ctx, ids, nil) // with its context ended it only reports
		err = errors.Join(err, undoErr)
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
	case triage.Undone, triage.Queued:
		return triage.Skipped, "cancelled"
	case triage.Expired:
		return triage.Skipped, reason
	case triage.Sending:
		return triage.Unclear, "no_answer"
	}
	return status, reason
}

// failure returns the error for an action that did not get through, or nil.
func failure(action triage.Action) error {
	switch {
	case action.Status != triage.Refused && action.Status != triage.Unclear:
		return nil
	case action.Reason == "login":
		return fmt.Errorf("%s: %s: %w", action.Summary, action.Detail, errNoLogin)
	}
	return fmt.Errorf("%s: %s: %s", action.Summary, action.Status, action.Detail)
}
