package cli

import (
	"context"
	"time"

	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/gh-oncall/gh-oncall/ui"
)

func (a *app) dashboard(ctx context.Context) error {
	if a.wantsJSON() || !a.term.IsTerminalOutput() || !term.IsTerminal(a.in) {
		return a.inbox(ctx, "")
	}
	a.watching = true
	c, err := a.open(ctx)
	if err != nil {
		return err
	}
	return ui.Run(ctx, c, ui.Options{
		Keys: a.config.keys, Refresh: a.config.refresh, Theme: a.config.theme, Notify: a.config.notify,
		Offline: a.offline, Demo: a.demo, In: a.in, Out: a.out, Err: a.err, Now: time.Now,
	})
}
