// Package theme names the dashboard's styles by meaning. It never asks the
// terminal for its colours, and no meaning may rest on colour alone.
package theme

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// Ink is a style, worked out once so that drawing a row costs little.
type Ink struct{ on, off string }

// Draw styles one line.
func (i Ink) Draw(s string) string {
	if s == "" {
		return ""
	}
	return i.on + s + i.off
}

// Each styles every line, so that any of them can be shown without the others.
func (i Ink) Each(lines []string) []string {
	drawn := make([]string, len(lines))
	for n, line := range lines {
		drawn[n] = i.Draw(line)
	}
	return drawn
}

// Over replaces a line's own styles with this one.
func (i Ink) Over(s string) string { return i.Draw(ansi.Strip(s)) }

// Theme is every style.
type Theme struct {
	Plain, Strong, Dim, Rule Ink
	Accent, Key              Ink
	Good, Warn, Bad, Note    Ink
	Selected, Active         Ink
	Cause, Match             Ink

	Cursor lipgloss.Style // for the Bubbles inputs
	Code   string         // the 256-colour number of Markdown code; empty without colour
}

type palette struct{ dim, rule, accent, good, warn, bad, note, selectedText, selected lipgloss.Color }

func paletteNamed(name string) palette {
	switch name {
	case "dark":
		return palette{"246", "240", "75", "78", "221", "203", "177", "231", "24"}
	case "light":
		return palette{"242", "250", "25", "28", "130", "160", "91", "16", "153"}
	}
	// Middle tones, which have a contrast of at least 3 to 1 on both black and white.
	return palette{"244", "243", "32", "29", "136", "167", "134", "231", "25"}
}

// Profile returns the colours that out can show, as the environment tells them.
func Profile(out io.Writer) termenv.Profile { return termenv.NewOutput(out).EnvColorProfile() }

// New returns the "light" or "dark" theme, or for any other name one that reads on both.
func New(name string, profile termenv.Profile) *Theme {
	colours, coloured := paletteNamed(name), profile != termenv.Ascii
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	if !coloured { // NO_COLOR still allows bold, faint and reverse
		colours = palette{}
		renderer.SetColorProfile(termenv.ANSI)
	}
	base := renderer.NewStyle()
	bold := base.Bold(true)
	bar := bold.Foreground(colours.selectedText).Background(colours.selected).Reverse(!coloured)
	t := &Theme{
		Strong:   ink(bold),
		Dim:      ink(base.Foreground(colours.dim).Faint(!coloured)),
		Rule:     ink(base.Foreground(colours.rule).Faint(!coloured)),
		Accent:   ink(base.Foreground(colours.accent)),
		Key:      ink(bold.Foreground(colours.accent)),
		Good:     ink(base.Foreground(colours.good)),
		Warn:     ink(base.Foreground(colours.warn)),
		Bad:      ink(base.Foreground(colours.bad).Bold(!coloured)),
		Note:     ink(base.Foreground(colours.note)),
		Selected: ink(bar.Bold(false)),
		Active:   ink(bar),
		Cause:    ink(bold.Foreground(colours.bad)),
		Match:    ink(base.Foreground(colours.warn).Reverse(true)),
		Cursor:   base,
	}
	if profile <= termenv.ANSI256 {
		t.Code = string(colours.accent)
	}
	return t
}

func ink(style lipgloss.Style) Ink {
	on, off, _ := strings.Cut(style.Render("x"), "x")
	return Ink{on, off}
}
