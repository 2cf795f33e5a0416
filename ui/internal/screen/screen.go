// Package screen owns the terminal while the dashboard runs, and never reads a
// reply from it.
//
// It stands in for Bubble Tea's renderer, which draws from a 60 Hz ticker: that
// wakes an idle process all day, and holds a frame back for up to a sixtieth of
// a second. Here a frame is written when it is made, and nothing runs between.
package screen

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"
)

const (
	takeOver = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseNormal + ansi.SetModeMouseExtSgr
	handBack = ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseNormal + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ResetStyle + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor
)

// Screen is a terminal. One goroutine at a time may use it.
type Screen struct {
	in      io.Reader
	out     io.Writer
	restore []func() error // nil while the terminal is not ours
	shown   []string
}

// New returns the terminal behind the streams, still untouched.
func New(in io.Reader, out io.Writer) *Screen { return &Screen{in: in, out: out} }

// Enter takes the terminal over. What was typed ahead is kept.
func (s *Screen) Enter() error {
	if file, ok := s.in.(term.File); ok && term.IsTerminal(file.Fd()) {
		cooked, err := term.MakeRaw(file.Fd())
		if err != nil {
			return fmt.Errorf("set up the terminal: %w", err)
		}
		s.restore = append(s.restore, func() error { return term.Restore(file.Fd(), cooked) })
	}
	if undo, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(s.out)); err == nil {
		s.restore = append(s.restore, undo)
	}
	s.restore = append(s.restore, func() error { return s.Emit(handBack) })
	s.Forget()
	return s.Emit(takeOver)
}

// Leave gives the terminal back as it was. Calling it again does nothing.
func (s *Screen) Leave() {
	for i := len(s.restore) - 1; i >= 0; i-- {
		_ = s.restore[i]() // a terminal that has hung up needs no restoring
	}
	s.restore = nil
}

// Size returns the columns and rows, or 80 by 24 when the terminal does not say.
func (s *Screen) Size() (width, height int) {
	if file, ok := s.out.(*os.File); ok {
		if width, height, err := term.GetSize(file.Fd()); err == nil && width > 0 && height > 0 {
			return width, height
		}
	}
	return 80, 24
}

// Forget makes the next Paint draw every line, as a resized terminal needs.
func (s *Screen) Forget() { s.shown = nil }

// Paint writes the lines that differ from those on screen.
func (s *Screen) Paint(frame string) error {
	if s.restore == nil {
		return nil
	}
	lines := strings.Split(frame, "\n")
	var update strings.Builder
	if len(lines) != len(s.shown) {
		update.WriteString(ansi.EraseEntireScreen)
		s.shown = make([]string, len(lines))
	}
	for i, line := range lines {
		if line != s.shown[i] {
			update.WriteString(ansi.CursorPosition(1, i+1) + ansi.EraseEntireLine + line)
		}
	}
	s.shown = lines
	if update.Len() == 0 {
		return nil
	}
	return s.Emit(ansi.SetModeSynchronizedOutput + update.String() + ansi.ResetModeSynchronizedOutput)
}

// Emit writes a sequence that draws nothing, such as the bell.
func (s *Screen) Emit(sequence string) error {
	_, err := io.WriteString(s.out, sequence)
	return err
}
