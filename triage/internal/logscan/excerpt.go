package logscan

import (
	"maps"
	"slices"

	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
)

const maxShown = 20

// excerpt picks the lines to show: what names each of the first few findings,
// how the step ended, and then the findings in full for as long as there is room.
func (s *step) excerpt(causes []explained) []Line {
	const introduced = 3
	picked := map[int]line{}
	pick := func(lines ...line) {
		for _, l := range lines {
			if l.number > 0 && len(picked) < maxShown {
				picked[l.number] = l
			}
		}
	}
	var findings []*finding
	for _, c := range causes {
		findings = append(findings, c.findings...)
	}
	for _, f := range findings[:min(introduced, len(findings))] {
		pick(f.head, f.footer)
		pick(f.lines[:min(2, len(f.lines))]...)
	}
	// On Actions the run's page shows this line, so it tells the reader where they are.
	if s.ending.level == annotated {
		pick(s.ending)
		pick(s.tallies...)
	} else {
		pick(s.annotated)
	}
	for _, f := range findings {
		pick(f.lines...)
	}
	var lines []Line
	for _, number := range slices.Sorted(maps.Keys(picked)) {
		lines = append(lines, shown(picked[number]))
	}
	return lines
}

func shown(l line) Line { return Line{l.number, plain.Redact(l.text)} }
