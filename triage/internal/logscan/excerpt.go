package logscan

import (
	"maps"
	"slices"
	"strings"
)

const maxShown = 20

// selection holds the lines picked so far, by number.
type selection map[int]line

func (s selection) pick(lines ...line) {
	for _, l := range lines {
		if l.number > 0 && len(s) < maxShown {
			s[l.number] = l
		}
	}
}

// excerpt picks the lines to show. That of an Actions job is brief, since the
// dashboard has its whole log a key away; any other log gets all the room.
func (s *step) excerpt(causes []explained) []Line {
	picked := selection{}
	picked.pick(causes[0].headline)
	if s.isActions() {
		s.pickBriefly(picked, causes)
	} else {
		pickFully(picked, causes)
	}
	var lines []Line
	for _, number := range slices.Sorted(maps.Keys(picked)) {
		lines = append(lines, shown(picked[number]))
	}
	return lines
}

func pickFully(picked selection, causes []explained) {
	const introduced = 3
	for _, c := range causes[:min(introduced, len(causes))] {
		picked.pick(c.headline, c.findings[0].footer)
		picked.pick(first(2, c.findings[0].lines)...)
	}
	for _, c := range causes {
		for _, f := range c.findings {
			picked.pick(f.lines...)
			picked.pick(f.sequel...)
		}
	}
}

// pickBriefly shows how the step ended, the first cause without its stack, and
// the names and messages of the next few.
func (s *step) pickBriefly(picked selection, causes []explained) {
	const detail, repeats, others = 8, 3, 5
	if picked.pick(s.ending); s.ending.number == 0 {
		picked.pick(s.annotated)
	}
	picked.pick(s.tallies...)
	for i, c := range first(others, causes) {
		f := c.findings[0]
		picked.pick(c.headline, f.footer, f.summary)
		if picked.pick(first(2, f.lines)...); i > 0 {
			continue
		}
		picked.pick(first(detail, f.telling())...)
		for _, l := range f.sequel {
			if !isDivider(l.body) {
				picked.pick(l)
			}
		}
		for _, other := range first(repeats, c.findings) {
			if c.Test != "" || other.test == "" && other.summary.number == 0 {
				picked.pick(other.head)
			}
		}
	}
	// Go prints little else than what went wrong.
	for _, c := range causes {
		for _, f := range c.findings {
			if f.isGo() {
				picked.pick(f.lines...)
				picked.pick(f.footer)
			}
		}
	}
}

// telling returns a finding's lines without quoted source and without any stack
// frame but the project's innermost.
func (f *finding) telling() []line {
	if f.summary.number > 0 {
		return first(4, f.lines)[1:]
	}
	placed := false
	return slices.DeleteFunc(slices.Clone(f.lines), func(l line) bool {
		if l.role != frame {
			isSource := (f.source() == "traceback" || f.source() == "unittest") && l.indent > f.lines[0].indent
			return isSource || isDivider(l.body) || isCarets(l.body) || isQuotedSource(l.body) && !strings.HasPrefix(l.body, ">") && !strings.Contains(l.body, "^ ")
		}
		skip := placed || isForeignFrame(l) || foreignPath().MatchString(l.body)
		placed = placed || !skip
		return skip
	})
}

func first[T any](n int, all []T) []T { return all[:min(n, len(all))] }

func shown(l line) Line { return Line{l.number, l.text} }
