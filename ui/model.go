package ui

import (
	"context"
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/gh-oncall/gh-oncall/keymap"
	"github.com/gh-oncall/gh-oncall/triage"
	"github.com/gh-oncall/gh-oncall/ui/internal/list"
	"github.com/gh-oncall/gh-oncall/ui/internal/prose"
	"github.com/gh-oncall/gh-oncall/ui/internal/theme"
)

type view int

const (
	inboxView view = iota
	failuresView
	journalView
	healthView
	viewCount
)

// model is the dashboard's state. Only Update changes it, and View only reads it.
type model struct {
	ctx     context.Context
	backend backend
	writer  *writer
	post    func(tea.Msg) // for progress, which arrives while a command still runs
	opts    Options
	keys    keymap.Map
	theme   *theme.Theme
	prose   *prose.Renderer

	now           time.Time
	width, height int
	layout        layout

	board      *triage.Board
	unwritable error
	refresh    refresh
	news       news
	batches    []batch // this session's writes, oldest first

	view            view
	touched         bool // the person has pressed a key or clicked
	inbox, failures list.List[triage.Row]
	journal         list.List[triage.Action]
	query           string
	filter          triage.Filter
	marks           map[string]bool // by row key
	seen            map[string]bool // by row key, until a board agrees

	detail detail
	health health
	dialog dialog
	notice notice // the answer to a key, until the next one
	alert  notice // a write that went wrong, until it is dismissed
}

func newModel(ctx context.Context, b backend, opts Options, t *theme.Theme, w *writer, post func(tea.Msg)) *model {
	rowKey := func(row triage.Row) string { return row.Key }
	return &model{
		ctx: ctx, backend: b, writer: w, post: post, opts: opts, keys: opts.Keys, theme: t,
		prose:    prose.New(t.Code),
		now:      opts.Now(),
		inbox:    list.New(rowKey),
		failures: list.New(rowKey),
		journal:  list.New(func(a triage.Action) string { return strconv.FormatInt(a.ID, 10) }),
		marks:    map[string]bool{},
		seen:     map[string]bool{},
	}
}

// start takes the board that was read before the first frame.
func (m *model) start(board *triage.Board) {
	m.setBoard(board)
	m.news.compare(board)
	m.news.ended(board.Journal)
}

// Init starts the work that goes on behind the first frame.
func (m *model) Init() tea.Cmd {
	m.writer.adopt()
	if m.opts.Offline {
		return m.askWritable()
	}
	return tea.Batch(m.askWritable(), m.sync(true))
}

// Update handles a message, then fits the panes and fetches what they lack.
func (m *model) Update(msg tea.Msg) tea.Cmd {
	m.now = m.opts.Now()
	cmd := m.handle(msg)
	m.arrange()
	return tea.Batch(cmd, m.fetchDetail(), m.fetchHealth(), m.scheduleWake(), m.scheduleFollow())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return m.onBurst(msg, string(msg.Runes))
	case burstMsg:
		return m.onBurst(msg.key, msg.burst)
	case tea.MouseMsg:
		return m.onMouse(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case reply:
		return msg(m)
	case batch:
		return m.onBatch(msg)
	case pagedMsg:
		m.onPaged(msg)
	}
	return nil
}

// reply is the second half of a command: the work is done elsewhere, and what
// it means for the model is applied in Update.
type reply func(m *model) tea.Cmd

// after calls then in Update once the wait has passed.
func after(wait time.Duration, then reply) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return then })
}

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// rows returns the list on view, or nil in a view that has no rows.
func (m *model) rows() *list.List[triage.Row] {
	switch m.view {
	case inboxView:
		return &m.inbox
	case failuresView:
		return &m.failures
	}
	return nil
}

func (m *model) selected() (triage.Row, bool) {
	if rows := m.rows(); rows != nil {
		return rows.Selected()
	}
	return triage.Row{}, false
}

// marked returns the marked rows that are on view.
func (m *model) marked() []triage.Row {
	var marked []triage.Row
	if rows := m.rows(); rows != nil && len(m.marks) > 0 {
		for _, row := range rows.Rows() {
			if m.marks[row.Key] {
				marked = append(marked, row)
			}
		}
	}
	return marked
}

func (m *model) setBoard(board *triage.Board) {
	m.board = board
	inbox, failures := m.filter.Apply(board.Inbox), m.filter.Apply(board.Failures)
	switch m.view {
	case inboxView:
		m.inbox.Refresh(inbox, m.latest)
	case failuresView:
		m.failures.Refresh(failures, m.latest)
	case journalView:
		m.journal.Refresh(board.Journal, func(a triage.Action) triage.Action { return a })
	}
	m.resetLists(m.view)
	if !m.touched && len(m.rows().Rows()) == 0 {
		if len(inbox) > 0 {
			m.view = inboxView
		} else if len(failures) > 0 {
			m.view = failuresView
		}
	}
	m.forgetSeen()
	still := m.marked() // a row that left loses its mark, or it would come back marked
	clear(m.marks)
	for _, row := range still {
		m.marks[row.Key] = true
	}
}

// resetLists refills every list but one, and lets their held rows go.
func (m *model) resetLists(except view) {
	if except != inboxView {
		m.inbox.Reset(m.filter.Apply(m.board.Inbox))
	}
	if except != failuresView {
		m.failures.Reset(m.filter.Apply(m.board.Failures))
	}
	if except != journalView {
		m.journal.Reset(m.board.Journal)
		m.journal.Select(0)
	}
}

// latest returns a row as the board now has it, even if it is hidden, no longer
// waits, or was merged into another.
func (m *model) latest(row triage.Row) triage.Row {
	if !row.InInbox {
		if cluster, ok := m.board.Cluster(row.Cluster.ID); ok {
			return cluster
		}
	} else if at := slices.IndexFunc(m.board.Inbox, func(other triage.Row) bool { return other.Key == row.Key }); at >= 0 {
		return m.board.Inbox[at]
	} else if issue, ok := m.board.Issue(row.Repo, row.Issue.Number); ok {
		return issue
	}
	return row
}

func (m *model) unread(row triage.Row) bool { return row.Unread && !m.seen[row.Key] }

// markSeen records that the person has had the selected row before their eyes.
func (m *model) markSeen() tea.Cmd {
	row, ok := m.selected()
	if !ok || !m.unread(row) {
		return nil
	}
	m.seen[row.Key] = true
	ctx, b := m.ctx, m.backend
	return func() tea.Msg {
		err := b.MarkSeen(ctx, row.Key)
		return reply(func(m *model) tea.Cmd {
			if err != nil {
				m.fail(err)
			}
			return nil
		})
	}
}

func (m *model) forgetSeen() {
	for _, rows := range [][]triage.Row{m.board.Inbox, m.board.Failures} {
		for _, row := range rows {
			if !row.Unread {
				delete(m.seen, row.Key)
			}
		}
	}
}
