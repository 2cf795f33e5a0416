package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

func troubled(s triage.Status) bool {
	return s == triage.Skipped || s == triage.Refused || s == triage.Unclear || s == triage.Expired
}

func (m *model) onBatch(b batch) tea.Cmd {
	if b.number == len(m.batches) {
		m.batches = append(m.batches, batch{version: -1})
	}
	before := m.batches[b.number]
	if b.version <= before.version {
		return nil
	}
	if b.ended = before.ended; b.finished && !before.finished {
		b.ended = m.now
		m.announce(b)
	}
	m.batches[b.number] = b
	for _, action := range b.actions {
		if action.Kind == triage.Rekick && action.Status == triage.Sent && !slices.ContainsFunc(before.actions, sameStatus(action)) {
			m.news.watch(action.ID)
			m.refresh.followSoon()
		}
	}
	return m.loadBoard()
}

func sameStatus(a triage.Action) func(triage.Action) bool {
	return func(other triage.Action) bool { return other.ID == a.ID && other.Status == a.Status }
}

// announce says how a batch ended. Trouble stays on screen until it is dismissed.
func (m *model) announce(b batch) {
	first := slices.IndexFunc(b.actions, func(a triage.Action) bool { return troubled(a.Status) })
	text := tally(b.actions)
	if len(b.actions) == 1 {
		text = result(b.actions[0])
	} else if first >= 0 {
		text += " " + result(b.actions[first])
	}
	if b.adopted && len(b.actions) > 0 {
		text = "Left by an earlier session. " + text
	}
	switch {
	case b.err != nil:
		m.alert = notice{bad, cells.Join(" ", sentence(b.err.Error()), text)}
	case first >= 0 && b.actions[first].ID == 0 && len(b.actions) == 1: // it never reached the outbox
		m.notice = notice{caution, text + m.overrideHint(b.actions[first])}
	case first >= 0:
		m.alert = notice{bad, text + m.overrideHint(b.actions[first])}
	case len(b.ids(func(s triage.Status) bool { return s != triage.Undone })) > 0:
		if b.actions[0].Status == triage.Saved { // it had no wait in which to show them
			text = cells.Join(" ", text, sentence(strings.Join(b.warnings, "; ")))
		}
		m.notice = notice{good, text}
	}
}

func (m *model) overrideHint(a triage.Action) string {
	if a.Kind != triage.Rekick || a.Status != triage.Skipped || len(a.Skips) == 0 {
		return ""
	}
	if _, err := a.Override(); err != nil {
		return ""
	}
	return fmt.Sprintf(" To override, press %s and turn it on in the plan.", m.key(keymap.RekickPlan))
}

// result says in a sentence or two what became of an action.
func result(a triage.Action) string {
	lead := map[triage.Status]string{
		triage.Sent: "Done", triage.Saved: "Saved on this machine only", triage.Undone: "Undone",
		triage.Skipped: "Skipped", triage.Refused: "Refused", triage.Expired: "Expired unsent",
		triage.Unclear: "Unknown whether GitHub took it", triage.Queued: "Still queued", triage.Sending: "Still being sent",
	}[a.Status]
	why := a.Detail
	if why == "" {
		why = a.Reason
	}
	return cells.Join(" ", sentence(lead+": "+a.Summary), sentence(why))
}

// tally counts actions by status, as in "9 sent, 3 skipped."
func tally(actions []triage.Action) string {
	var parts []string
	for _, status := range []triage.Status{
		triage.Sent, triage.Saved, triage.Refused, triage.Unclear, triage.Skipped,
		triage.Expired, triage.Undone, triage.Sending, triage.Queued,
	} {
		if n := count(actions, func(a triage.Action) bool { return a.Status == status }); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return sentence(strings.Join(parts, ", "))
}

func (m *model) undo() tea.Cmd {
	var chosen *triage.Action
	if action, ok := m.journal.Selected(); ok && m.view == journalView {
		chosen = &action
	}
	m.writer.undo(chosen)
	return nil
}

func (m *model) onUndone(u undone) tea.Cmd {
	switch {
	case u.err != nil:
		m.alert = notice{bad, sentence("Not undone: " + u.err.Error())}
	case len(u.actions) == 0:
		m.warn("Nothing to undo. In the Re-kicks view, %s undoes the selected snooze, merge or local verdict.", m.key(keymap.Undo))
	case u.count == 0 && len(u.actions) == 1:
		m.warn("Too late to undo: %s is no longer in the outbox.", u.actions[0].Summary)
	case u.count == 0:
		m.warn("Too late to undo: none of those %d is still in the outbox.", len(u.actions))
	case len(u.actions) == 1:
		m.notice = notice{good, sentence("Undone: " + u.actions[0].Summary)}
	case u.count == len(u.actions):
		m.notice = notice{good, fmt.Sprintf("Undone: all %d.", u.count)}
	default:
		m.warn("Stopped: %d of %d taken back; the rest had already left the outbox.", u.count, len(u.actions))
	}
	return m.loadBoard()
}

// inFlight returns the batches that still have something to send, oldest first.
func (m *model) inFlight() []batch {
	var flying []batch
	for _, b := range m.batches {
		if !b.finished && len(b.ids(triage.Status.Pending)) > 0 {
			flying = append(flying, b)
		}
	}
	return flying
}

// paused reports whether a rate limit holds any write.
func (m *model) paused() bool {
	return slices.ContainsFunc(m.inFlight(), func(b batch) bool { return b.paused.After(m.now) })
}

// progress describes the latest batch on its way, which is the one that undo takes.
func (m *model) progress() notice {
	flying := m.inFlight()
	if len(flying) == 0 {
		return notice{}
	}
	b := flying[len(flying)-1]
	pending, total := len(b.ids(triage.Status.Pending)), len(b.actions)
	what, undo := b.actions[0].Summary, m.key(keymap.Undo)+" undoes"
	if total > 1 {
		what = plural(total, "action")
		if b.actions[0].Kind == triage.Rekick && !b.adopted {
			what = plural(total, "re-kick")
		}
	}
	if b.adopted {
		what += ", left by an earlier session"
	}
	text := "Sending: " + what
	switch wait := b.due().Sub(m.now); {
	case b.paused.After(m.now):
		if pending < total {
			what = fmt.Sprintf("%d of %s", pending, what)
		}
		text = fmt.Sprintf("GitHub's rate limit holds %s until %s · %s stops", what, m.clock(b.paused), m.key(keymap.Undo))
	case wait > 0:
		text = fmt.Sprintf("In %ds: %s · %s", (wait+time.Second-1)/time.Second, what, undo)
	case total > 1:
		done := (total - pending) * 12 / total
		text = fmt.Sprintf("Sending %s%s %d of %s · %s stops", cells.Repeat("█", done), cells.Repeat("░", 12-done),
			total-pending, what, m.key(keymap.Undo))
	}
	if len(flying) > 1 {
		text += fmt.Sprintf(" · %d more before it", len(flying)-1)
	}
	if len(b.warnings) > 0 {
		return notice{caution, text + ". " + sentence(strings.Join(b.warnings, "; "))}
	}
	return notice{busy, text}
}

func (b batch) due() time.Time {
	for _, action := range b.actions {
		if action.Status.Pending() {
			return action.Due
		}
	}
	return time.Time{}
}
