package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gh-oncall/gh-oncall/triage/internal/logscan"
)

// figures holds each measure's values, one for each log or pair.
type figures map[string][]float64

func (f figures) count(name string, holds bool) {
	value := 0.0
	if holds {
		value = 1
	}
	f[name] = append(f[name], value)
}

func (f figures) print(w io.Writer) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		sum := 0.0
		for _, value := range f[name] {
			sum += value
		}
		fmt.Fprintf(w, "%-28s %.3f of %d\n", name, sum/float64(len(f[name])), len(f[name]))
	}
}

func measure(samples []*sample, details io.Writer) figures {
	f := figures{}
	for i, s := range samples {
		describe(s, details)
		f.measureLines(s, details)
		f.measureTests(s, details)
		for _, other := range samples[:i] {
			f.measurePair(other, s, details)
		}
	}
	return f
}

func (f figures) measureLines(s *sample, details io.Writer) {
	if len(s.truth) == 0 {
		return
	}
	right := 0
	for _, line := range s.result.Lines {
		if s.truth[line.Number] {
			right++
		}
	}
	f1, headline := 2*float64(right)/float64(len(s.result.Lines)+len(s.truth)), s.truth[s.result.Headline.Number]
	f.count(s.set+" shown", right > 0)
	f.count(s.set+" headline", headline)
	f[s.set+" f1"] = append(f[s.set+" f1"], f1)
	fmt.Fprintf(details, "lines %s/%s f1 %.2f headline %t\n", s.set, s.File, f1, headline)
}

// measureTests takes two names for one test when either has all the words of the
// other, because the sets spell classes and parameters in their own ways.
func (f figures) measureTests(s *sample, details io.Writer) {
	if len(s.Tests) == 0 {
		return
	}
	for _, label := range s.Tests {
		found := slices.ContainsFunc(s.result.Tests, func(name string) bool { return sameTest(label, name) })
		if f.count(s.set+" tests found", found); !found {
			fmt.Fprintf(details, "test %s/%s lacks %s\n", s.set, s.File, label)
		}
	}
	for _, name := range s.result.Tests {
		labelled := slices.ContainsFunc(s.Tests, func(label string) bool { return sameTest(label, name) })
		if f.count(s.set+" tests labelled", labelled); !labelled {
			fmt.Fprintf(details, "test %s/%s adds %s\n", s.set, s.File, name)
		}
	}
}

func sameTest(label, name string) bool {
	split := func(text string) []string {
		return strings.FieldsFunc(strings.TrimSuffix(text, ".py"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	within := func(some, all []string) bool {
		return len(some) > 0 && !slices.ContainsFunc(some, func(word string) bool { return word != "py" && !slices.Contains(all, word) })
	}
	return within(split(label), split(name)) || within(split(name), split(label))
}

func (f figures) measurePair(a, b *sample, details io.Writer) {
	same := a.Group == b.Group
	apart := a.Family != "" && b.Family != "" && a.Family != b.Family
	if a.set != b.set || a.Repo != b.Repo || a.Group == "" || b.Group == "" || !same && !apart {
		return
	}
	theirs := identities(b.result)
	merged := slices.ContainsFunc(identities(a.result), func(key string) bool { return slices.Contains(theirs, key) })
	if same {
		f.count("pairs recall", merged)
	}
	if merged {
		f.count("pairs precision", same)
	}
	if merged != same {
		fmt.Fprintf(details, "pair %s/%s %s merged %t\n", a.set, a.File, b.File, merged)
	}
}

// identities are the causes' keys. A cause without one is known by its step.
func identities(result logscan.Result) []string {
	var keys []string
	for _, cause := range result.Causes {
		if cause.Key == "" {
			cause.Key = cmp.Or(result.Step, cause.Headline) + "\n" + string(cause.Nature)
		}
		keys = append(keys, cause.Key)
	}
	return keys
}

func describe(s *sample, details io.Writer) {
	numbers := make([]int, len(s.result.Lines))
	for i, line := range s.result.Lines {
		numbers[i] = line.Number
	}
	fmt.Fprintf(details, "log %s/%s headline %d shown %v\n", s.set, s.File, s.result.Headline.Number, numbers)
	for _, cause := range s.result.Causes {
		fmt.Fprintf(details, "  cause %s %q %q: %s\n", cause.Rule, cause.Nature, cause.Key, cause.Headline)
	}
}
