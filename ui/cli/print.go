package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/cli/go-gh/v2/pkg/jq"
	"github.com/cli/go-gh/v2/pkg/term"
	"github.com/spf13/cobra"

	"github.com/gh-oncall/gh-oncall/cache"
	"github.com/gh-oncall/gh-oncall/triage"
)

// printFlags gives a command --json and --jq.
func (a *app) printFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	cmd.Flags().StringVarP(&a.jq, "jq", "q", "", "print JSON, filtered by a jq `EXPRESSION`")
	// A command that writes must not find a bad expression only when it reports.
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if a.jq == "" {
			return nil
		}
		if err := jq.Evaluate(strings.NewReader("null"), a.out, "if false then ("+a.jq+"\n) else empty end"); err != nil {
			return fmt.Errorf("--jq: %q is not a valid expression", a.jq)
		}
		return nil
	}
	return cmd
}

func (a *app) wantsJSON() bool { return a.json || a.jq != "" }

// emit prints a result: as JSON if that was asked for, else through text.
func emit[T any](a *app, value T, text func() error) error {
	a.clearProgress()
	if !a.wantsJSON() {
		return a.printTo(a.out, text)
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if a.term.IsTerminalOutput() {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if a.jq != "" {
		return jq.Evaluate(&encoded, a.out, a.jq)
	}
	_, err := encoded.WriteTo(a.out)
	return err
}

// printTo sends what text prints to w in one write, whose failure, as on a full disk, is not lost.
func (a *app) printTo(w io.Writer, text func() error) error {
	var printed bytes.Buffer
	out := a.out
	a.out = &printed
	err := text()
	a.out = out
	_, writeErr := printed.WriteTo(w)
	return errors.Join(err, writeErr)
}

// orEmpty makes JSON show an empty list as [] instead of null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func (a *app) width() int {
	if width, _, err := a.term.Size(); err == nil && width > 0 {
		return width
	}
	return 80
}

// A tint is one of the terminal's own styles, which read on light and dark alike.
type tint string

const (
	bold  tint = "1"
	faint tint = "2"
	red   tint = "31"
)

func (a *app) paint(t tint) func(string) string {
	return func(text string) string {
		if !a.term.IsColorEnabled() {
			return text
		}
		return "\x1b[" + string(t) + "m" + text + "\x1b[0m"
	}
}

// say writes a line to stderr.
func (a *app) say(format string, args ...any) {
	a.clearProgress()
	fmt.Fprintln(a.err, asInvoked(triage.CleanLine(fmt.Sprintf(format, args...))))
}

func (a *app) warn(format string, args ...any) { a.say("warning: "+format, args...) }

// progress keeps one line up to date on a terminal. Elsewhere it only tells of pauses.
func (a *app) progress(p cache.Progress) {
	line := fmt.Sprintf("%s: %s %d", p.Repo, p.Phase, p.Done)
	if p.Total > 0 {
		line += fmt.Sprintf(" of %d", p.Total)
	}
	if !p.Until.IsZero() {
		line = fmt.Sprintf("%s: waiting for GitHub's rate limit until %s", p.Repo, p.Until.Local().Format(time.TimeOnly))
	}
	if a.status(line) {
		return
	}
	a.progressMu.Lock()
	defer a.progressMu.Unlock()
	if p.Until.After(a.pausedUntil) {
		a.pausedUntil = p.Until
		fmt.Fprintln(a.err, line)
	}
}

// status shows a line until the next output replaces it, and reports whether there is a terminal to show it on.
func (a *app) status(line string) bool {
	if !term.IsTerminal(os.Stderr) {
		return false
	}
	a.progressMu.Lock()
	defer a.progressMu.Unlock()
	a.progressLine = ansi.Truncate(triage.CleanLine(line), a.width()-1, "…")
	fmt.Fprint(a.err, "\r", a.progressLine, ansi.EraseLineRight)
	return true
}

func (a *app) clearProgress() {
	a.progressMu.Lock()
	defer a.progressMu.Unlock()
	if a.progressLine != "" {
		a.progressLine = ""
		fmt.Fprint(a.err, "\r", ansi.EraseLineRight)
	}
}

// when shows a time as its age on a terminal, and in RFC 3339 elsewhere.
func (a *app) when(now, t time.Time) string {
	if a.term.IsTerminalOutput() {
		return age(now, t)
	}
	return wire(t).Format(time.RFC3339)
}

// wire is a time as JSON shows it.
func wire(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

func age(now, t time.Time) string {
	switch d := max(now.Sub(t), 0); {
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	}
}
