package ui

import (
	"fmt"
	"slices"

	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

// page builds the detail pane's text: labels in a margin, with wrapped text beside them.
type page struct {
	m      *model
	margin int // 0 in a narrow pane, where a label takes a line of its own
	room   int // for the text
	lines  []string
}

func (m *model) newPage() *page { return m.pageOf(m.layout.detail.width) }

func (m *model) pageOf(width int) *page {
	p := &page{m: m, margin: 10}
	if width < 50 {
		p.margin = 0
	}
	p.room = width - p.margin - 2
	return p
}

// text wraps plain text and gives it a tone.
func (p *page) text(text string, t tone) []string {
	if text == "" {
		return nil
	}
	return p.m.ink(t).Each(cells.Wrap(text, p.room))
}

// led is text after a styled lead, which must be short enough for the first line.
func (p *page) led(lead, text string) []string {
	if cells.Width(lead) > p.room/2 {
		return append([]string{cells.Clip(lead, p.room)}, p.text(text, neutral)...)
	}
	return cells.Wrap(cells.Join(" ", lead, text), p.room)
}

// items wraps each text under its own sign.
func (p *page) items(sign string, texts []string, t tone) []string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, p.item(sign, text, t)...)
	}
	return lines
}

// latest is items for a list that strangers can make as long as they like.
func (p *page) latest(sign string, texts []string, t tone) []string {
	const listed = 5
	if earlier := len(texts) - listed; earlier > 0 {
		return append(p.text(fmt.Sprintf("%d earlier", earlier), quiet), p.items(sign, texts[earlier:], t)...)
	}
	return p.items(sign, texts, t)
}

func (p *page) item(sign, text string, t tone) []string {
	return cells.Hang(sign, p.m.ink(t).Each(cells.Wrap(text, p.room-cells.Width(sign))))
}

// field adds a labelled block, unless it is empty.
func (p *page) field(label string, blocks ...[]string) {
	lines := slices.Concat(blocks...)
	if len(lines) > 0 && p.margin == 0 && label != "" {
		p.lines = append(p.lines, " "+p.m.theme.Dim.Draw(label))
	}
	p.lines = append(p.lines, cells.Hang(" "+p.m.theme.Dim.Draw(cells.Fit(label, p.margin)), lines)...)
}

// gap adds an empty line between parts.
func (p *page) gap() {
	if n := len(p.lines); n > 0 && p.lines[n-1] != "" {
		p.lines = append(p.lines, "")
	}
}

// trimmed returns the lines without a gap at the end.
func (p *page) trimmed() []string {
	if n := len(p.lines); n > 0 && p.lines[n-1] == "" {
		return p.lines[:n-1]
	}
	return p.lines
}

// message is a pane's whole text when it has nothing else to show.
func (m *model) message(text string, t tone) []string {
	return cells.Hang(" ", m.ink(t).Each(cells.Wrap(text, m.layout.detail.width-2)))
}
