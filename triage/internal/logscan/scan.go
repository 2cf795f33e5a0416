package logscan

import (
	"io"
	"regexp"
	"strings"

	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
)

var firstRules = []struct {
	pattern *regexp.Regexp
	nature  Nature
	test    bool
}{
	{regexp.MustCompile(`^--- FAIL: (\S+)`), Code, true},
	{regexp.MustCompile(`^\| (\S+) \| \d+/\d+ \S+ \| t\d+: (\S+)`), Code, true},
	{regexp.MustCompile(`✗ Message.*(modifies protected files)`), Policy, false},
	{regexp.MustCompile(`(Could not resolve host|lost communication)`), Transient, false},
	{regexp.MustCompile(`(?i)\b(?:error|fatal): (.*)`), Code, false},
}

// Scan reads a log once.
func Scan(r io.Reader, _ Options) (Result, error) {
	var result Result
	lines := newLineReader(r)
	for lines.next() {
		line := Line{lines.number, plain.Redact(string(lines.text))}
		if step, ok := strings.CutPrefix(line.Text, "##[group]Run "); ok {
			result.Step = step
		}
		for _, rule := range firstRules {
			if m := rule.pattern.FindStringSubmatch(line.Text); m != nil && len(result.Lines) < 20 {
				cause := Cause{Key: strings.Join(m[1:], ": "), Headline: line.Text, Line: line.Number, Nature: rule.nature}
				if rule.test {
					cause.Test, cause.Headline = m[1], cause.Key
				}
				result.Causes, result.Lines = append(result.Causes, cause), append(result.Lines, line)
				break
			}
		}
		if len(result.Causes) == 0 && strings.HasPrefix(line.Text, "##[error]") {
			result.Causes, result.Lines = []Cause{{Headline: line.Text[9:], Line: line.Number, Weak: true}}, []Line{line}
		}
	}
	if len(result.Lines) > 0 {
		result.Headline = result.Lines[0]
	}
	return result, lines.err
}

// Annotations reads a job's annotation messages.
func Annotations(messages []string, opts Options) Result {
	text := strings.Join(messages, "\n##[error]")
	if strings.Contains(text, "Canceling since") {
		return Result{Superseded: true}
	}
	result, _ := Scan(strings.NewReader("##[error]"+text), opts)
	return result
}
