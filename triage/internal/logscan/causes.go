package logscan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
)

const (
	maxCauses     = 25
	headlineRunes = 200
	// So many tests with one error are a mass failure. Assertions read alike by
	// chance, so it takes more of them.
	massOfErrors     = 5
	massOfAssertions = 10
)

// explained is a cause with the findings that show it.
type explained struct {
	Cause
	headline line
	findings []*finding
}

func explain(c Cause, findings ...*finding) explained {
	return explained{c, findings[0].head, findings}
}

func (s *step) result() Result {
	tests := s.tests()
	causes := s.withTeamRules(s.causes(tests))
	if len(causes) == 0 {
		return Result{}
	}
	result := Result{Step: s.name, Headline: shown(causes[0].headline), Lines: s.excerpt(causes)}
	for _, f := range tests {
		if name := f.fullName(); name != "" && !slices.Contains(result.Tests, name) {
			result.Tests = append(result.Tests, name)
		}
	}
	for _, c := range causes {
		repeated := slices.ContainsFunc(result.Causes, func(known Cause) bool { return known.Key == c.Key })
		if !repeated && len(result.Causes) < maxCauses {
			c.Weak = c.Weak || s.suspected
			result.Causes = append(result.Causes, c.Cause)
		}
	}
	lead := causes[0]
	result.Aggregate = len(tests) == 0 && lead.Nature == Code && lead.TeamRule == 0 && lead.findings[0].weight < weightTool &&
		(s.aggregate || aggregateVerdict().MatchString(lead.headline.body))
	return result
}

func (s *step) causes(tests []*finding) []explained {
	causes := testCauses(tests)
	if s.ending.number > 0 && s.ending.rule.nature != Code {
		return append(causes, endingCause(s.ending))
	}
	root, score := s.root()
	cancelled := s.ending.number > 0 && s.ending.rule.name == ruleCancelled
	switch {
	case len(causes) > 0 && s.brokenBuild && s.diagnostics.lead != nil:
		return append([]explained{errorCause(&s.diagnostics)}, causes...)
	case len(causes) > 0:
		return causes
	case root != nil && (!cancelled || root == &s.diagnostics):
		c := errorCause(root)
		// An error that much output has followed is a guess, and no ground for blaming the network.
		if c.Weak = c.Weak || score < weightGuess; score < weightGuess {
			c.Nature = Code
		}
		return []explained{c}
	case cancelled:
		return []explained{endingCause(s.ending)}
	}
	return s.lastWords()
}

func lineFinding(l line) *finding {
	return &finding{head: l, lines: []line{l}, first: l.number, last: l.number, rule: l.rule}
}

func endingCause(l line) explained {
	c := Cause{Headline: headline(l.body), Line: l.number, Nature: l.rule.nature, Rule: l.rule.name, Weak: l.rule.nature == Code}
	if c.Nature == Transient || c.Nature == Denied {
		c.Key = l.rule.name
	}
	return explain(c, lineFinding(l))
}

// lastWords explains a failure that no line owns up to by what was printed last.
func (s *step) lastWords() []explained {
	var f *finding
	switch {
	case len(s.tail) > 0:
		// A short closing paragraph is a message; of a long one, the end tells most.
		f = lineFinding(s.tail[0])
		if f.lines = s.tail; len(s.tail) == tailLines {
			f = lineFinding(s.tail[tailLines-1])
			f.lines = s.tail[tailLines/2:]
		}
	case s.wrapper.number > 0:
		f = lineFinding(s.wrapper)
	case len(s.tallies) > 0:
		f = lineFinding(s.tallies[0])
	case s.ending.number > 0:
		f = lineFinding(s.ending)
	case s.annotated.number > 0:
		f = lineFinding(s.annotated)
	default:
		return nil
	}
	c := Cause{Headline: headline(f.head.body), Line: f.head.number, Rule: "last-output", Weak: true}
	// The last output may be anything, so workflow, job and step are a better
	// identity. Only a log from outside Actions has none of those.
	if len(s.tail) > 0 && s.ending.number > 0 && !s.isActions() && isSpecific(f.head.body) {
		c.Key = normalise(s.name + " after " + plain.Redact(f.head.body))
	}
	if strings.Contains(s.ending.body, "exit code 137") {
		c.Nature = Exhausted
	}
	return []explained{explain(c, f)}
}

func errorCause(b *burst) explained {
	f := b.lead
	f.message = cmp.Or(f.message, f.head.body)
	message := f.fullMessage()
	c := Cause{Headline: headline(message), Line: f.head.number, Nature: f.nature, Rule: f.source(), Weak: f.weight < weightException}
	file := relativePath(plain.Redact(f.file))
	if file != "" && !strings.Contains(message, path.Base(file)) {
		c.Headline = headline(file + ": " + message)
	}
	if identity := strings.TrimSpace(file + " " + message + " " + plain.Redact(f.detail) + " " + f.origin()); isSpecific(identity) {
		c.Key = normalise(identity)
	}
	if c.Nature == Code && f.head.role != diagnostic {
		c.Nature = natureOf(false, f.reasons(true)...)
	}
	findings := append([]*finding{f}, slices.DeleteFunc(slices.Clone(b.findings), func(other *finding) bool {
		return other == f || other.weight < min(f.weight, weightError)
	})...)
	if c.Paths = pathsOf(f); f.head.role == diagnostic {
		c.Paths = pathsOf(findings...)
	}
	return explain(c, findings...)
}

// fullMessage adds the next line to a message that only introduces it.
func (f *finding) fullMessage() string {
	i := slices.IndexFunc(f.lines, func(l line) bool { return strings.HasSuffix(l.body, f.message) })
	if !strings.HasSuffix(f.message, ":") || i < 0 {
		return f.message
	}
	for _, l := range slices.Concat(f.lines, f.sequel) {
		if gap := l.number - f.lines[i].number; gap > 0 && gap <= 2 && l.role != frame && l.body != "E" {
			return f.message + " " + plain.Redact(strings.TrimPrefix(l.body, "E "))
		}
	}
	return f.message
}

// reasons returns the texts that say why f failed: its message and the errors
// behind it, and with all set, whatever else it has but stack frames and source.
func (f *finding) reasons(all bool) []string {
	texts := []string{f.message}
	for _, l := range f.lines {
		isSource := l.role == frame || isQuotedSource(l.body) || f.source() == "traceback" || f.source() == "diff"
		if isChained(l.body) || all && !isSource && l.role != noise {
			texts = append(texts, plain.Redact(l.body))
		}
	}
	return texts
}

// testCauses makes a cause of each test, or of each mass failure.
func testCauses(tests []*finding) []explained {
	sharing := map[string][]*finding{}
	shared := make([]string, len(tests))
	for i, f := range tests {
		if f.message = strings.TrimSpace(f.message); f.message != "" && f.detail == "" {
			shared[i] = sharedError(f)
			sharing[shared[i]] = append(sharing[shared[i]], f)
		}
	}
	var causes []explained
	for i, f := range tests {
		group := sharing[shared[i]]
		switch {
		case len(group) < massOfErrors || len(group) < massOfAssertions && isVague(f.message):
			c := explain(testCause(f), f)
			// A summary that repeats the message says the most in one line.
			if strings.Contains(f.summary.body, " - ") {
				c.headline, c.Line = f.summary, f.summary.number
			}
			causes = append(causes, c)
		case group[0] == f:
			causes = append(causes, explain(massCause(shared[i], group), group...))
		}
	}
	return causes
}

// sharedError is what the tests of a mass failure have in common.
func sharedError(f *finding) string {
	if assertion().MatchString(f.message) {
		return f.message
	}
	return normalise(f.message)
}

// isVague reports whether unrelated tests could well fail with this message.
func isVague(message string) bool {
	return assertion().MatchString(message) || timedOut().MatchString(message) || !isSpecific(message) || !strings.Contains(message, " ")
}

func testCause(f *finding) Cause {
	c := Cause{Line: f.head.number, Test: f.test, Suite: f.suite, Paths: pathsOf(f), Nature: f.nature, Rule: f.source(),
		Trials: f.trials, FailedTrials: f.failed}
	if f.test == "" && f.suite == "" {
		c.Key, c.Headline = "output "+f.detail, headline(f.message)
		return c
	}
	if c.Suite == "" {
		c.Suite = testFile(c.Paths)
	}
	if c.Nature == Code && f.trials == 0 && !assertion().MatchString(f.message) {
		c.Nature = natureOf(true, f.reasons(false)...)
	}
	c.Headline = headline(strings.TrimSuffix(cmp.Or(f.test, f.suite)+": "+f.fullMessage(), ": "))
	kind := cmp.Or(f.detail, string(c.Nature), errorKind(f.message))
	if f.test == "" {
		// A file that does not load has only its error to be known by.
		kind = normalise(f.message)
	}
	c.Key = strings.Join([]string{"test", stableName(c.Suite), stableName(f.test), kind}, " | ")
	return c
}

func massCause(shared string, group []*finding) Cause {
	c := testCause(group[0])
	c.Key, c.Test, c.Paths = "mass "+normalise(shared), "", pathsOf(group...)
	c.Headline = headline(fmt.Sprintf("%d tests: %s", len(group), group[0].message))
	if isVague(group[0].message) {
		least := slices.MinFunc(group, func(a, b *finding) int { return cmp.Compare(a.fullName(), b.fullName()) })
		c.Key += " | " + stableName(least.fullName())
	}
	if slices.ContainsFunc(group, func(f *finding) bool { return f.suite != group[0].suite }) {
		c.Suite = ""
	}
	return c
}

// fullName spells a test as its runner would be asked for it, where that is known.
func (f *finding) fullName() string {
	switch source := f.source(); {
	case f.test == "" || f.suite == "":
		return cmp.Or(f.suite, f.test)
	case strings.HasPrefix(source, "pytest"):
		name, parameters, found := strings.Cut(f.test, "[")
		if name = f.suite + "::"; !strings.HasSuffix(f.suite, ".py") {
			return name + f.test
		}
		name += strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(f.test, parameters), "["), ".", "::")
		if found {
			name += "[" + parameters
		}
		return name
	case slices.Contains([]string{"unittest", "surefire", ruleSurefireList, "gradle-test", "ant-junit", "sbt-junit"}, source):
		return f.suite + "." + f.test
	}
	return f.test
}

func headline(text string) string {
	return plain.Shorten(plain.Line(plain.Redact(text)), headlineRunes)
}
