package ui

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// lifetime has two ends. The dashboard closes first, on a key or a signal. Its
// writes then go on until they are sent, or a further signal abandons them.
type lifetime struct {
	open, writing  context.Context
	close, abandon context.CancelFunc
	paging         atomic.Bool // an interrupt is meant for the pager
}

func newLifetime(ctx context.Context) *lifetime {
	l := &lifetime{}
	l.writing, l.abandon = context.WithCancel(ctx)
	l.open, l.close = context.WithCancel(l.writing)
	return l
}

// watchSignals returns a lifetime that hears signals for itself: the context of
// the commands ends on the first, whichever it is.
func watchSignals(ctx context.Context) *lifetime {
	l := newLifetime(context.WithoutCancel(ctx))
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if ctx.Err() != nil {
		l.abandon()
	}
	go func() {
		defer signal.Stop(signals)
		for {
			select {
			case <-l.writing.Done():
				return
			case received := <-signals:
				l.hear(received)
			}
		}
	}()
	return l
}

func (l *lifetime) hear(received os.Signal) {
	switch {
	case received == os.Interrupt && l.paging.Load():
	case l.open.Err() == nil || received == syscall.SIGHUP: // a closing terminal and its shell may each send one
		l.close()
	default:
		l.abandon()
	}
}
