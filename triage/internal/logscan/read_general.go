package logscan

import (
	"slices"
	"strings"
)

// readNumberedBlock accepts "1) name" without a known heading, if it opens a
// paragraph that complains.
func readNumberedBlock(f *finding, v view) bool {
	if !isDivider(v.at(-1).body) && !strings.HasSuffix(v.at(-1).body, ":") {
		return false
	}
	return slices.ContainsFunc(f.lines[1:], func(l line) bool {
		return l.role == frame || l.role == problem && l.weight >= weightError || assertion().MatchString(l.body)
	})
}

// readHeading takes the first entry under a heading such as "Failed tests:".
func readHeading(f *finding, v view) bool {
	offset := 1
	for offset < 4 && isDivider(v.at(offset).body) && v.at(offset).role != boundary {
		offset++
	}
	entry := v.at(offset)
	// An entry that a rule knows speaks for itself.
	if entry.role > problem || entry.rule != nil || !isSpecific(entry.body) {
		f.role = wrapper
		return true
	}
	f.head, f.lines, f.last = *entry, []line{*entry}, entry.number
	f.extend(v, paragraph)
	return true
}

// summary recognises an error that counts other errors, or passes on a child's.
var summary = lazy(`(?:^|[\s('])(?:[1-9]\d*|[Oo]ne or more|[Ss]ome|[Ss]everal)'? (?:[A-Za-z]+ ){0,2}(?:error|failure|problem|violation|issue|offen[cs]e|` +
	`warning|link|reference|test|file|check|package|target)(?:s|\(s\)|\.|$| found| generated| detected)|(?i)\bsee (?:\w+ ){0,4}(?:above|report|output|logs?)\b|\bcommand (?:'.*' )?failed\b|` +
	`returned (?:a )?non-zero|returned an error|\d+/\d+ failed|tests? (?:\w+ )?failed|too many retries`)

// demoteSummary lets the errors that f sums up win. If none is found, the lines
// around it tell its failure from others with the same summary.
func (f *finding) demoteSummary(v view) {
	if f.role != problem || f.detail != "" || f.nature != Code || !hasSummaryWord(f.head.body) ||
		!summary().MatchString(f.head.body) || natureOf(false, f.head.body) != Code {
		return
	}
	if i := slices.IndexFunc(f.lines, func(l line) bool { return l.number > f.head.number && l.role != frame }); i >= 0 {
		f.detail = f.lines[i].body
		return
	}
	f.weight = min(f.weight, weightSummary)
	for offset := v.skipBlanks(f.first-v.number-1, -1); len(f.leadIn) < tailLines && v.at(offset).role != boundary; offset-- {
		l := v.at(offset)
		if l.role == blank || l.role == pass || strings.HasPrefix(l.text, "$ ") || l.body == "##[endgroup]" {
			break
		}
		if f.leadIn = append(f.leadIn, *l); f.detail == "" && isSpecific(l.body) && l.role != noise {
			f.detail = l.body
		}
	}
}

// hasSummaryWord keeps the pattern off most lines.
func hasSummaryWord(text string) bool {
	for i := 1; i+2 < len(text); i++ {
		if isDigit(text[i-1]) && (text[i] == ' ' || text[i] == '\'') && (isLetter(text[i+1]) || text[i+1] == ' ') {
			return true
		}
	}
	return slices.ContainsFunc([]string{"ailed", "ee ", "eturned", "or more", "ome ", "everal", "retries"},
		func(part string) bool { return strings.Contains(text, part) })
}
