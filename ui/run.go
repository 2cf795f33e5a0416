// Package ui is the dashboard. It routes keys and draws; it never touches HTTP
// or SQL, and holds no rule that the commands would need too.
package ui

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
)

// Options says how the dashboard runs.
type Options struct {
	Keys     keymap.Map
	Refresh  time.Duration // between background syncs; 0 for never
	Offline  bool
	Demo     bool
	Theme    string // auto, light or dark
	Notify   string // bell, desktop or off
	In       io.Reader
	Out, Err io.Writer
	Now      func() time.Time
}

type backend interface {
	Board(ctx context.Context) (*triage.Board, error)
}

// Run shows the dashboard until the person quits or ctx ends.
func Run(ctx context.Context, b backend, opts Options) error {
	return errors.New("the dashboard is not written yet")
}
