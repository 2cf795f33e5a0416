package ui

import (
	"math"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/screen"
)

func (m *model) onKey(key tea.KeyMsg) tea.Cmd {
	m.touched, m.notice = true, notice{}
	switch {
	case key.Type == tea.KeyCtrlC:
		return tea.Quit
	case key.Type == tea.KeyCtrlZ && screen.CanSuspend:
		return send(suspendMsg{})
	case m.tooSmall():
		if !key.Paste && m.keys.Action(key.String()) == keymap.Quit {
			return tea.Quit
		}
		return nil
	case m.dialog != nil && (!key.Paste || m.dialog.takesText()):
		return m.dialog.press(m, key)
	case key.Paste:
		m.warn("Ignored pasted text, or keys that came all at once.")
		return nil
	}
	before := m.markSeen()
	return tea.Batch(before, m.do(key.String()), m.markSeen())
}

func (m *model) do(key string) tea.Cmd {
	action := m.keys.Action(key)
	if step, ok := stepOf(action, m.pageSize()); ok {
		m.move(step)
		return nil
	}
	if action == keymap.Option {
		return m.pickOption(int(key[0] - '0'))
	}
	if handler := handlerOf(action); handler != nil {
		return handler(m)
	}
	m.say("%s does nothing here; %s lists the keys.", triage.CleanLine(keyName(key)), m.key(keymap.Help))
	return nil
}

// stepOf returns how far a movement key goes.
func stepOf(action keymap.Action, page int) (step int, ok bool) {
	step, ok = map[keymap.Action]int{
		keymap.Up: -1, keymap.Down: 1, keymap.PageUp: -page, keymap.PageDown: page,
		keymap.Top: -math.MaxInt32 / 2, keymap.Bottom: math.MaxInt32 / 2,
	}[action]
	return step, ok
}

type handler func(*model) tea.Cmd

// handlerOf is the other half of the keymap's table: what each action does.
func handlerOf(action keymap.Action) handler {
	return map[keymap.Action]handler{
		keymap.Rekick:        onRows((*model).rekick),
		keymap.RekickBlocked: (*model).planBlocked,
		keymap.RekickPlan:    onRows((*model).planRekicks),
		keymap.Decide:        onRows((*model).openDecision),
		keymap.Flake:         judge(triage.Flake),
		keymap.RealBug:       judge(triage.RealBug),
		keymap.Infra:         judge(triage.InfraAuth),
		keymap.OutOfScope:    judge(triage.OutOfScope),
		keymap.Label:         onRows((*model).openLabels),
		keymap.Comment:       onRows((*model).openComment),
		keymap.Close:         onRows((*model).closeOrReopen),
		keymap.FileIssue:     onRows((*model).fileIssue),
		keymap.Undo:          (*model).undo,

		keymap.Snooze:        onRows((*model).snooze),
		keymap.Merge:         onRows((*model).merge),
		keymap.Split:         onRows((*model).split),
		keymap.Mark:          onRows((*model).mark),
		keymap.MarkAll:       onRows((*model).markAll),
		keymap.NextUntriaged: onRows((*model).nextUntriaged),
		keymap.Filter:        (*model).openFilter,

		keymap.ScrollUp:   towards(-1, (*model).scrollHalf),
		keymap.ScrollDown: towards(1, (*model).scrollHalf),
		keymap.PrevView:   towards(-1, (*model).cycleView),
		keymap.NextView:   towards(1, (*model).cycleView),
		keymap.PrevTab:    towards(-1, (*model).cycleTab),
		keymap.NextTab:    towards(1, (*model).cycleTab),
		keymap.Open:       (*model).open,
		keymap.Back:       (*model).back,

		keymap.PrevMatch: onLog(towards(-1, (*model).nextMatch)),
		keymap.NextMatch: onLog(towards(1, (*model).nextMatch)),
		keymap.PrevError: onLog(towards(-1, (*model).nextError)),
		keymap.NextError: onLog(towards(1, (*model).nextError)),
		keymap.Fold:      onLog((*model).foldSteps),
		keymap.Wrap:      onLog((*model).wrapLog),
		keymap.Pager:     onLog((*model).page),

		keymap.Browser:  (*model).browse,
		keymap.CopyLink: (*model).copyLink,
		keymap.CopyText: onRows((*model).copyText),
		keymap.HandOff:  (*model).handOff,
		keymap.Sources:  (*model).openSources,
		keymap.Sync:     (*model).syncNow,
		keymap.Help:     (*model).openHelp,
		keymap.Quit:     func(*model) tea.Cmd { return tea.Quit },
	}[action]
}

// target is what a key acts on: the marked rows, or else the selected one.
type target struct {
	rows   []triage.Row
	marked bool
}

func onRows(act func(*model, target) tea.Cmd) handler {
	return func(m *model) tea.Cmd {
		if marked := m.marked(); len(marked) > 0 {
			return act(m, target{marked, true})
		}
		if row, ok := m.selected(); ok {
			return act(m, target{rows: []triage.Row{row}})
		}
		m.needRow()
		return nil
	}
}

func (m *model) needRow() {
	if m.rows() == nil {
		m.warn("That key acts on a row of the Inbox or Failures; %s goes there.", m.key(keymap.NextView))
	} else {
		m.warn("There is no row to act on.")
	}
}

func towards(direction int, act func(*model, int)) handler {
	return func(m *model) tea.Cmd {
		act(m, direction)
		return nil
	}
}

// key names an action's key for a sentence.
func (m *model) key(action keymap.Action) string {
	if key := m.keys.Key(action); key != "" {
		return key
	}
	return "(" + string(action) + ", which has no key)"
}

func keyName(key string) string {
	if key == " " {
		return "space"
	}
	return key
}
