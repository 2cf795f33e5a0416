package ui

import (
	"fmt"
	"io"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/screen"
	"github.com/gh-oncall/gh-oncall/ui/internal/theme"
)

// BenchmarkKeyToFrame times a key, from its message to the bytes for the
// terminal, with 1,000 rows. Each key scrolls a page, so every line changes.
func BenchmarkKeyToFrame(b *testing.B) {
	c, err := openDemo(copyOfDemo(b), epoch)
	if err != nil {
		b.Fatal(err)
	}
	defer c.Close()
	demo, err := c.Board(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	board := *demo
	board.Inbox, board.Failures = nil, make([]triage.Row, 1000)
	for i := range board.Failures {
		board.Failures[i] = demo.Failures[i%len(demo.Failures)]
		board.Failures[i].Key = fmt.Sprint(i)
	}
	for _, size := range [][2]int{{80, 24}, {200, 50}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			d := &display{screen: screen.New(nil, io.Discard)}
			d.model = newModel(b.Context(), c, Options{Now: epoch}, theme.New("auto", termenv.ANSI256), nil, nil)
			d.model.start(&board)
			if err := d.screen.Enter(); err != nil {
				b.Fatal(err)
			}
			d.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			for b.Loop() {
				key := tea.KeyPgDown
				if d.model.failures.Cursor() == len(board.Failures)-1 {
					key = tea.KeyHome
				}
				d.Update(tea.KeyMsg{Type: key})
			}
		})
	}
}
