package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/theme"
)

// ageStep is the finest difference that an age shows, so that an idle screen seldom changes.
const ageStep = 5 * time.Minute

// tone is what a piece of text means to the person.
type tone int

const (
	neutral tone = iota
	quiet
	busy
	good
	caution
	bad
	aside
)

func (m *model) ink(t tone) theme.Ink {
	return [...]theme.Ink{m.theme.Plain, m.theme.Dim, m.theme.Accent, m.theme.Good, m.theme.Warn, m.theme.Bad, m.theme.Note}[t]
}

func (m *model) draw(text string, t tone) string { return m.ink(t).Draw(text) }

func className(class triage.Class) string {
	switch class {
	case triage.PolicyDecline:
		return "policy decline"
	case triage.InfraAuth:
		return "infra"
	}
	return spaced(class)
}

// shortClassName fits nine cells.
func shortClassName(class triage.Class) string {
	switch class {
	case triage.PolicyDecline:
		return "policy"
	case triage.OutOfScope:
		return "off-scope"
	case triage.RealBug:
		return "bug"
	}
	return className(class)
}

func classTone(class triage.Class) tone {
	return map[triage.Class]tone{
		triage.RealBug: bad, triage.Flake: caution, triage.InfraAuth: aside,
		triage.PolicyDecline: busy, triage.OutOfScope: busy, triage.Unknown: quiet,
	}[class]
}

func stateTone(state triage.State) tone {
	return map[triage.State]tone{triage.Regressed: bad, triage.New: caution, triage.Recovered: good, triage.Quiet: quiet}[state]
}

func outcomeWord(outcome triage.Outcome) (string, tone) {
	return spaced(outcome), map[triage.Outcome]tone{
		triage.OutcomeRunning: busy, triage.OutcomePassed: good, triage.OutcomeSame: bad, triage.OutcomeDifferent: bad,
		triage.OutcomeRefused: bad, triage.OutcomeCancelled: caution, triage.OutcomeUnknown: caution,
	}[outcome]
}

func spaced[Word ~string](word Word) string { return strings.ReplaceAll(string(word), "_", " ") }

// span is a coarse length of time, in at most four cells.
func span(d time.Duration) string {
	switch {
	case d < ageStep:
		return "<5m"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d.Truncate(ageStep)/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

func (m *model) age(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return span(m.now.Sub(at))
}

func (m *model) ago(at time.Time) string {
	if m.now.Sub(at) < ageStep {
		return "just now"
	}
	return m.age(at) + " ago"
}

func (m *model) clock(at time.Time) string { return at.In(m.now.Location()).Format("15:04") }

func (m *model) date(at time.Time) string { return at.In(m.now.Location()).Format("Jan _2 15:04") }

// runnerTime is a length of time to the minute, rounded up.
func runnerTime(d time.Duration) string {
	minutes := (d + time.Minute - 1) / time.Minute
	if minutes < 60 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
}

// percent never rounds to 0% or 100% what is not.
func percent(value float64) string {
	switch {
	case value > 0 && value < 0.1:
		return "<0.1%"
	case value > 99.9 && value < 100:
		return ">99.9%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + "%"
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// sentence makes a message, such as an error's, one safe line with a capital and a full stop.
func sentence(text string) string {
	text = triage.CleanLine(strings.ReplaceAll(strings.TrimSpace(text), "\n", "; "))
	if text == "" {
		return ""
	}
	// A first word such as acme/mesh or needs-human is a name, and keeps its case.
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "/-_.") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	return text
}

func count[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

func shortSHA(sha string) string { return sha[:min(len(sha), 7)] }
