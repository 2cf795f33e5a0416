package logscan

import (
	"strings"

	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
)

// A line says what it is near its start or its end. The middle of a long one is
// read only if its prefix calls it an error, or once the line is chosen.
const judgedStart, judgedEnd = 128, 48

// line is a line of the log with what the tables say of it.
type line struct {
	number int
	text   string
	body   string // text without prefixes and indentation
	indent int
	level  level
	role   role
	weight int // of a problem
	rule   *rule

	redacted bool
}

// level is the severity that a line's prefix declares.
type level uint8

const (
	unlabelled level = iota
	informative
	warning
	erroneous
	annotated // ##[error]
)

type classifier struct {
	book *rulebook
	hits []hit
}

// redact judges a line afresh if it held a secret: a secret must sway no
// verdict, or a stored log would read differently.
func (c *classifier) redact(l *line) {
	if l.redacted {
		return
	}
	if text := plain.Redact(l.text); text != l.text {
		*l = c.classify(l.number, text)
	}
	l.redacted = true
}

func (c *classifier) classify(number int, text string) line {
	l := line{number: number, text: text}
	unwrapped, level := unwrap(text)
	l.body, l.level = trimIndent(unwrapped), level
	l.indent = len(unwrapped) - len(l.body)
	if l.indent > 0 && unwrapped[0] == '\t' {
		l.indent += 7
	}
	if len(unwrapped) < len(text) {
		l.indent += len(text) - len(trimIndent(text))
	}
	if l.body == "" {
		l.role = blank
		return l
	}
	if isFrame(l.body, l.indent) {
		l.role = frame
		return l
	}
	if level < warning && isTransfer(l.body) {
		return l
	}
	from := len(l.body)
	if from > judgedStart && level < erroneous {
		// The first word may be a long path, with the telling part after it.
		from = min(from, max(judgedStart, strings.IndexByte(l.body, ' ')+judgedEnd))
	}
	c.hits = c.book.finder.findAround(l.body, from, max(from, len(l.body)-judgedEnd), c.hits[:0])
	if len(c.hits) == 0 && level < erroneous {
		return l
	}
	c.book.judge(&l, c.hits, 0)
	return l
}

// judge gives a line its role, by the rules from index from on or else by its words.
func (b *rulebook) judge(l *line, hits []hit, from int) {
	if l.rule = b.firstRule(l.body, hits, from); l.rule != nil && l.rule.role == wrapper && b.namesNature(hits) {
		l.rule = nil
	}
	if l.rule != nil {
		l.role, l.weight = l.rule.role, l.rule.weight
	} else {
		l.role, l.weight = b.weigh(l.body, l.level, hits)
	}
	// Prettier and Maven's enforcer fail with a warning, so their rules outweigh the label.
	if l.level == warning && (l.role == problem && l.weight <= weightTool || l.role == verdict || l.role == diagnostic || l.role == wrapper) {
		l.role = noise
	}
}

func trimIndent(text string) string {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// isTransfer recognises Maven's download lines, which are much of
// a log and say nothing, whatever words their addresses hold.
func isTransfer(body string) bool {
	rest, ok := strings.CutPrefix(body, "Download")
	if !ok {
		return strings.HasPrefix(body, "Progress (")
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "ing"), "ed")
	return strings.HasPrefix(rest, ": http") || strings.HasPrefix(rest, " from ") && strings.Contains(rest, ": http")
}

func isFrame(body string, indent int) bool {
	switch {
	case strings.HasPrefix(body, "at "):
		return indent > 0
	case strings.HasPrefix(body, `File "`):
		return indent > 0 && strings.Contains(body, `", line `)
	case strings.HasPrefix(body, "from "):
		return indent > 0 && strings.Contains(body, ":in ")
	case strings.HasPrefix(body, "... "):
		return strings.HasSuffix(body, " more") || strings.HasSuffix(body, " omitted")
	}
	return false
}

// unwrap takes off what runners and loggers put before a tool's own text:
// "##[error]", "[ERROR] ", "[12:00:01] ", "#7 1.520 ", "web-1  | ", "app:test: ".
func unwrap(text string) (string, level) {
	found := unlabelled
	if rest, ok := strings.CutPrefix(text, "##[error]"); ok {
		text, found = rest, annotated
	} else if rest, ok := strings.CutPrefix(text, "##[warning]"); ok {
		text, found = rest, warning
	}
	text = text[max(buildkitPrefix(text), secondsPrefix(text), taskPrefix(text)):]
	for range 4 {
		tag, rest, ok := cutTag(text)
		if !ok {
			break
		}
		if text = rest; found == unlabelled {
			found = tagLevel(tag)
		}
	}
	return text, found
}

func cutTag(text string) (tag, rest string, ok bool) {
	const longest = 32
	if text = trimIndent(text); len(text) < 3 || text[0] != '[' {
		return "", "", false
	}
	end := strings.IndexByte(text[:min(len(text), longest)], ']')
	if end < 0 || end+1 < len(text) && text[end+1] != ' ' {
		return "", "", false
	}
	tag, rest = text[1:end], text[min(end+2, len(text)):]
	// These are a test runner's verdicts, an exception's class and a browser's name.
	if strings.HasSuffix(tag, "Exception") || strings.Contains(tag, "FAIL") || strings.HasPrefix(tag, "  ") || tag == " RUN      " || tag == "-" || strings.HasPrefix(rest, "›") {
		return "", "", false
	}
	return tag, rest, true
}

func tagLevel(tag string) level {
	switch strings.TrimSpace(tag) {
	case "ERROR", "error", "Error", "FATAL", "fatal", "SEVERE", "CRITICAL", "E", "!", "✖", "✗", "404":
		return erroneous
	case "WARNING", "WARN", "warning", "warn", "Warning", "W":
		return warning
	case "INFO", "info", "DEBUG", "debug", "TRACE":
		return informative
	}
	return unlabelled
}

// buildkitPrefix measures "#7 1.520 " or "#7 ".
func buildkitPrefix(text string) int {
	if len(text) < 3 || text[0] != '#' || !isDigit(text[1]) {
		return 0
	}
	number, rest, _ := strings.Cut(text[1:], " ")
	if strings.Trim(number, "0123456789") != "" {
		return 0
	}
	return len(text) - len(rest) + secondsPrefix(rest)
}

// secondsPrefix measures "1.520 ", which is all that BuildKit's summary keeps.
func secondsPrefix(text string) int {
	if len(text) < 5 || !isDigit(text[0]) {
		return 0
	}
	seconds, rest, _ := strings.Cut(text, " ")
	if len(seconds) < 5 || strings.Count(seconds, ".") != 1 || strings.Trim(seconds, "0123456789.") != "" {
		return 0
	}
	return len(text) - len(rest)
}

// taskPrefix measures Compose's "web-1  | " and Turborepo's "app:test: ".
func taskPrefix(text string) int {
	end, colons := 0, 0
	for ; end < len(text) && text[end] != ' '; end++ {
		switch c := text[end]; {
		case c == ':' && (end+1 == len(text) || text[end+1] == ' ' || isLetter(text[end+1])):
			colons++
		case c >= 'a' && c <= 'z', end > 0 && (isDigit(c) || c == '-' || c == '_' || c == '/'), c == '@':
		default:
			return 0
		}
	}
	if colons >= 2 && text[end-1] == ':' {
		return min(end+1, len(text))
	}
	if rest := trimIndent(text[end:]); end > 0 && colons == 0 && (rest == "|" || strings.HasPrefix(rest, "| ")) {
		return len(text) - len(rest) + min(2, len(rest))
	}
	return 0
}
