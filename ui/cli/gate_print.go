package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gh-oncall/gh-oncall/triage"
)

func (d *document) printGate(g triage.Gate) {
	d.title("Gate: " + g.Verdict)
	for _, reason := range g.Reasons {
		d.item(reason)
	}
	if len(g.Reasons) == 0 {
		d.item("no finding, no escalation and no degraded roll in " + counted(len(g.Rolls), "roll"))
	}
	if len(g.Findings) > 0 {
		d.heading("Findings")
	}
	for _, f := range g.Findings {
		d.finding(d.alarm(f.Level, f.Level == "error"), f)
	}
	if len(g.Escalations) > 0 {
		d.heading("Required escalations: review each symbol")
	}
	for _, e := range g.Escalations {
		d.finding(cmp.Or(e.Symbol, "no symbol named"), e.Finding)
	}
	d.cases(g)
	d.rolls(g.Rolls)
	d.list("Notes", append(caseNotes(g), g.Notes...))
}

func (d *document) finding(lead string, f triage.GateFinding) {
	place := cmp.Or(f.Path, "no location")
	if f.Line > 0 {
		place += fmt.Sprint(":", f.Line)
	}
	seen := fmt.Sprintf("%d of %s (%s)", f.Rolls, counted(f.OfRolls, "roll"), strings.Join(f.Legs, ", "))
	// What was merged may be another bug on a nearby line, so it is shown too.
	const wordingsShown = 3
	parts := []any{lead, place, seen, f.Message}
	for _, wording := range f.Wordings[:min(len(f.Wordings), wordingsShown)] {
		parts = append(parts, "also: "+wording)
	}
	if hidden := len(f.Wordings) - wordingsShown; hidden > 0 {
		parts = append(parts, counted(hidden, "more wording"))
	}
	d.item(parts...)
}

func (d *document) cases(g triage.Gate) {
	header := []string{"case"}
	for _, leg := range g.Legs {
		if leg.Rolls > 0 {
			header = append(header, leg.Name)
		}
	}
	var matrix, verdicts [][]cell
	for _, c := range g.Cases {
		ranks := map[string][]string{}
		for i, rank := range c.Ranks {
			mark := " -"
			if rank > 0 {
				mark = fmt.Sprintf("%2d", rank)
			}
			ranks[g.Rolls[i].Leg] = append(ranks[g.Rolls[i].Leg], mark)
		}
		matrix = append(matrix, append(cells(c.ID), mapped(header[1:], func(leg string) cell { return cell{text: strings.Join(ranks[leg], " ")} })...))
		needed := "-"
		if c.RollsNeeded != nil {
			needed = fmt.Sprint(*c.RollsNeeded)
		}
		verdicts = append(verdicts, cells(c.ID, d.alarm(c.Verdict, c.Verdict == "missed"), cmp.Or(c.Leg, "-"), fmt.Sprintf("%d of %d", c.Caught, c.Rolls), needed))
	}
	d.grid("Known cases", []string{"case", "verdict", "best leg", "caught", "rolls needed"}, verdicts, len(verdicts))
	d.grid("Rank of each catch, roll by roll (- is a miss)", header, matrix, len(matrix))
}

func caseNotes(g triage.Gate) []string {
	var notes, small []string
	for _, c := range g.Cases {
		if c.Note != "" {
			notes = append(notes, fmt.Sprintf("%s is %s: %s", c.ID, c.Verdict, c.Note))
		}
		if c.SmallSample {
			small = append(small, c.ID)
		}
	}
	if len(small) > 0 {
		notes = append(notes, "the sample is too small to trust for "+strings.Join(small, ", ")+": under 10 rolls, only a deterministic tool's rate can be relied on")
	}
	return notes
}

func (d *document) rolls(rolls []triage.Roll) {
	var degraded []string
	rows := mapped(rolls, func(r triage.Roll) []cell {
		state := "sound"
		if len(r.Degraded) > 0 {
			state, degraded = d.alarm("degraded", true), append(degraded, fmt.Sprintf("%s (%s): %s", r.Name, r.Source, strings.Join(r.Degraded, "; ")))
		}
		return cells(r.Name, r.Source, r.Results, r.Suppressed, state)
	})
	d.grid("Rolls", []string{"roll", "source", "results", "suppressed", "state"}, rows, len(rows))
	d.list("Degraded", degraded)
}
