package ui

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/gh-oncall/gh-oncall/ui/internal/screen"
)

// What the model asks of the terminal, besides drawing.
type (
	emitMsg    string // an escape sequence or the bell
	copyMsg    string
	pageMsg    struct{ pager *exec.Cmd }
	suspendMsg struct{}
)

// display is the Bubble Tea program: it joins the model to a real terminal.
type display struct {
	model    *model
	screen   *screen.Screen
	keyboard *screen.Keyboard // nil when the input is not a file
	paging   atomic.Bool
	err      error
}

// lifetime ends with ctx or on a signal, except on an interrupt that was meant for the pager.
func (d *display) lifetime(ctx context.Context, in io.Reader) (context.Context, func()) {
	if _, ok := in.(*os.File); !ok {
		return context.WithCancel(ctx)
	}
	own, cancel := context.WithCancel(context.WithoutCancel(ctx))
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		defer signal.Stop(signals)
		for parent := ctx.Done(); ; {
			received := os.Interrupt
			select {
			case <-own.Done():
				return
			case <-parent:
				parent = nil
			case received = <-signals:
			}
			if received != os.Interrupt || !d.paging.Load() {
				cancel()
			}
		}
	}()
	return own, cancel
}

func (d *display) show(ctx context.Context, program *tea.Program) error {
	defer d.screen.Leave()
	if err := d.screen.Enter(); err != nil {
		return err
	}
	d.screen.OnResize(ctx, func(width, height int) { program.Send(tea.WindowSizeMsg{Width: width, Height: height}) })
	if _, err := program.Run(); err != nil {
		return err
	}
	return d.err
}

func (d *display) Init() tea.Cmd {
	return d.protected(tea.Batch(d.redraw(), d.model.Init()))
}

func (d *display) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return d, d.protected(d.route(msg))
}

// View is empty because frames go straight to the screen.
func (d *display) View() string { return "" }

func (d *display) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case emitMsg:
		return d.check(d.screen.Emit(string(msg)))
	case copyMsg:
		return d.copy(string(msg))
	case pageMsg:
		return tea.Exec(&handover{d, msg.pager}, func(err error) tea.Msg { return pagedMsg{err} })
	case suspendMsg:
		d.screen.Leave()
		return tea.Suspend
	case tea.ResumeMsg:
		return tea.Batch(d.check(d.screen.Enter()), d.redraw())
	case pagedMsg:
		return tea.Batch(d.redraw(), d.update(msg))
	case tea.WindowSizeMsg:
		d.screen.Forget()
	case tea.KeyMsg:
		msg.Paste = msg.Paste || d.keyboard != nil && d.keyboard.Pasting()
		return d.update(msg)
	}
	return d.update(msg)
}

func (d *display) update(msg tea.Msg) tea.Cmd {
	cmd := d.model.Update(msg)
	return tea.Batch(cmd, d.check(d.screen.Paint(d.model.View())))
}

func (d *display) redraw() tea.Cmd {
	width, height := d.screen.Size()
	return d.route(tea.WindowSizeMsg{Width: width, Height: height})
}

// check quits when the terminal can no longer be written to.
func (d *display) check(err error) tea.Cmd {
	if err == nil {
		return nil
	}
	d.err = err
	return tea.Quit
}

// copy uses OSC 52, which works over SSH, and the system's clipboard for the terminals that ignore it.
func (d *display) copy(text string) tea.Cmd {
	if cmd := d.check(d.screen.Emit(ansi.SetSystemClipboard(text))); cmd != nil || d.keyboard == nil {
		return cmd
	}
	return func() tea.Msg {
		_ = clipboard.WriteAll(text) // there is none on a server
		return nil
	}
}

// protect restores the terminal if work panics, so that the trace can be read.
func (d *display) protect(work func()) {
	returned := false
	defer func() {
		if !returned {
			d.screen.Leave()
		}
	}()
	work()
	returned = true
}

func (d *display) protected(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() (msg tea.Msg) {
		d.protect(func() { msg = cmd() })
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = d.protected(batch[i])
			}
		}
		return msg
	}
}

// handover lends the terminal to the pager.
type handover struct {
	display *display
	pager   *exec.Cmd
}

func (h *handover) SetStdin(io.Reader)    {} // the pager reads the log there
func (h *handover) SetStdout(w io.Writer) { h.pager.Stdout = w }
func (h *handover) SetStderr(w io.Writer) { h.pager.Stderr = w }

func (h *handover) Run() error {
	h.display.paging.Store(true)
	defer h.display.paging.Store(false)
	h.display.screen.Leave()
	err := h.pager.Run()
	if lost := h.display.screen.Enter(); lost != nil {
		return lost
	}
	return err
}
