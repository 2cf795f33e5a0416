//go:build unix

package screen

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// OnResize calls resized whenever the window changes size, until ctx ends. It
// does nothing when the output is not a file.
func (s *Screen) OnResize(ctx context.Context, resized func(width, height int)) {
	if _, ok := s.out.(*os.File); !ok {
		return
	}
	changes := make(chan os.Signal, 1)
	signal.Notify(changes, syscall.SIGWINCH)
	go func() {
		defer signal.Stop(changes)
		for {
			select {
			case <-changes:
				resized(s.Size())
			case <-ctx.Done():
				return
			}
		}
	}()
}

// CanSuspend reports whether the system has job control.
const CanSuspend = true
