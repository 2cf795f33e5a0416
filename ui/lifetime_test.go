package ui

import (
	"os"
	"syscall"
	"testing"
)

func TestTheFirstSignalQuitsAndOnlyASecondAbandonsWrites(t *testing.T) {
	for name, c := range map[string]struct {
		signals       []os.Signal
		paging        bool
		open, writing bool
	}{
		"terminated":           {signals: []os.Signal{syscall.SIGTERM}, writing: true},
		"hung up twice":        {signals: []os.Signal{syscall.SIGHUP, syscall.SIGHUP}, writing: true},
		"then interrupted":     {signals: []os.Signal{syscall.SIGTERM, os.Interrupt}},
		"the pager's":          {signals: []os.Signal{os.Interrupt}, paging: true, open: true, writing: true},
		"terminated in paging": {signals: []os.Signal{syscall.SIGTERM}, paging: true, writing: true},
	} {
		l := newLifetime(t.Context())
		l.paging.Store(c.paging)
		for _, signal := range c.signals {
			l.hear(signal)
		}
		if open, writing := l.open.Err() == nil, l.writing.Err() == nil; open != c.open || writing != c.writing {
			t.Errorf("%s: open %v, writing %v", name, open, writing)
		}
	}
}
