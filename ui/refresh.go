package ui

import (
	"slices"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/cache"
	"github.com/gh-oncall/gh-oncall/triage"
)

// A re-kick is asked about soon after it was sent, then ever more seldom.
const (
	firstFollow   = 2 * time.Second
	slowestFollow = time.Minute
)

const progressStep = 100 * time.Millisecond

// refresh is the state of the background work. Each timer has a number, and a
// timer whose number is no longer the latest does nothing.
type refresh struct {
	loading, stale bool // a board is being read; another must follow it
	boardErr       error

	syncing, loud bool // loud means that the header shows it
	again         bool // the person asked during a sync, which may be past what they wait for
	progress      cache.Progress
	syncErr       error
	syncTimer     int
	unjudged      bool // a sync has ended, and no board since was searched for news

	following   bool
	followWait  time.Duration
	followTimer int

	wakeAt time.Time
}

// loadBoard reads one board at a time, so replies cannot overtake each other.
func (m *model) loadBoard() tea.Cmd {
	if m.refresh.loading {
		m.refresh.stale = true
		return nil
	}
	ctx, b, synced := m.ctx, m.backend, m.refresh.unjudged
	m.refresh.loading, m.refresh.stale, m.refresh.unjudged = true, false, false
	return func() tea.Msg {
		board, err := b.Board(ctx)
		return reply(func(m *model) tea.Cmd {
			m.refresh.loading, m.refresh.boardErr = false, err
			return m.onBoard(board, synced)
		})
	}
}

func (m *model) onBoard(board *triage.Board, synced bool) tea.Cmd {
	var cmds []tea.Cmd
	if err := m.refresh.boardErr; err != nil {
		m.fail(err)
	} else {
		m.setBoard(board)
		cmds = append(cmds, m.tellOutcomes())
		if synced {
			cmds = append(cmds, m.tellNews())
		}
	}
	if m.refresh.stale {
		cmds = append(cmds, m.loadBoard())
	}
	return tea.Batch(cmds...)
}

// askWritable is a command because finding the login can mean running gh. Until
// it answers, the outbox does the refusing.
func (m *model) askWritable() tea.Cmd {
	b := m.backend
	return func() tea.Msg {
		err := b.Writable()
		return reply(func(m *model) tea.Cmd {
			m.unwritable = err
			return nil
		})
	}
}

func (m *model) syncNow() tea.Cmd {
	if m.opts.Offline {
		m.warn("Cannot sync with --offline. Start again without it.")
		return nil
	}
	if m.refresh.syncing {
		m.refresh.loud, m.refresh.again = true, true
		m.say("A sync is running; another will follow it.")
		return nil
	}
	return tea.Batch(m.askWritable(), m.sync(true))
}

// sync stays out of sight unless it is loud or finds something, so an idle screen is still.
func (m *model) sync(loud bool) tea.Cmd {
	m.refresh.syncing, m.refresh.loud, m.refresh.again, m.refresh.progress = true, loud, false, cache.Progress{}
	m.refresh.syncTimer++
	ctx, b, post := m.ctx, m.backend, m.post
	return func() tea.Msg {
		var shown atomic.Int64 // when the last count was; one frame for each would slow the sync
		_, err := b.Sync(ctx, 0, func(p cache.Progress) {
			if now := time.Now().UnixMilli(); p.Stored || !p.Until.IsZero() || now-shown.Load() >= progressStep.Milliseconds() {
				shown.Store(now)
				post(reply(func(m *model) tea.Cmd { return m.onProgress(p) }))
			}
		})
		return reply(func(m *model) tea.Cmd { return m.onSynced(err) })
	}
}

func (m *model) onProgress(p cache.Progress) tea.Cmd {
	m.refresh.progress = p
	m.refresh.loud = m.refresh.loud || p.Stored || !p.Until.IsZero()
	if p.Stored {
		return m.loadBoard()
	}
	return nil
}

func (m *model) onSynced(err error) tea.Cmd {
	if err != nil && (m.refresh.loud || m.refresh.syncErr == nil) && !m.blank() {
		m.fail(err)
	}
	m.refresh.syncing, m.refresh.syncErr, m.refresh.unjudged = false, err, true
	if m.refresh.again {
		return tea.Batch(m.loadBoard(), m.syncNow())
	}
	if m.opts.Refresh <= 0 {
		return m.loadBoard()
	}
	timer := m.refresh.syncTimer
	return tea.Batch(m.loadBoard(), after(m.opts.Refresh, func(m *model) tea.Cmd {
		if timer != m.refresh.syncTimer {
			return nil
		}
		return m.sync(false)
	}))
}

func (r *refresh) followSoon() {
	r.following, r.followWait = false, 0
	r.followTimer++
}

func unsettled(a triage.Action) bool {
	return a.Outcome == triage.OutcomeRunning || a.Status == triage.Unclear
}

func (m *model) scheduleFollow() tea.Cmd {
	r := &m.refresh
	if r.following || m.opts.Offline || !slices.ContainsFunc(m.board.Journal, unsettled) {
		return nil
	}
	r.following, r.followWait = true, min(max(r.followWait*5/4, firstFollow), slowestFollow)
	timer := r.followTimer
	return after(r.followWait, func(m *model) tea.Cmd {
		if timer != m.refresh.followTimer {
			return nil
		}
		return m.follow(timer)
	})
}

func (m *model) follow(timer int) tea.Cmd {
	ctx, b := m.ctx, m.backend
	return func() tea.Msg {
		_, err := b.Follow(ctx)
		return reply(func(m *model) tea.Cmd {
			if timer == m.refresh.followTimer {
				m.refresh.following = false
			}
			if err != nil && !m.paused() { // the line of the paused batch says it better
				m.fail(err)
			}
			return m.loadBoard()
		})
	}
}

// scheduleWake sets one timer, for when the undo countdown or the ages next change.
func (m *model) scheduleWake() tea.Cmd {
	at := m.now.Truncate(ageStep).Add(ageStep)
	for _, b := range m.inFlight() {
		if wait := b.due().Sub(m.now); wait > 0 {
			at = m.now.Add((wait-1)%time.Second + 1)
		}
	}
	if set := m.refresh.wakeAt; !set.IsZero() && !at.Before(set) {
		return nil
	}
	m.refresh.wakeAt = at
	return after(at.Sub(m.now), func(m *model) tea.Cmd {
		if at.Equal(m.refresh.wakeAt) {
			m.refresh.wakeAt = time.Time{}
		}
		if m.now.Sub(m.board.Now) < ageStep/2 {
			return nil
		}
		return m.loadBoard() // snoozes run out, and states change, with time alone
	})
}
