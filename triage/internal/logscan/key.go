package logscan

import (
	"regexp"
	"strings"
	"sync"

	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
)

const keyRunes = 400

// mask replaces text that differs between two runs of one failure.
type mask struct {
	pattern     *regexp.Regexp
	replacement string
	inNames     bool // applies to the names of tests too, where most numbers matter
}

var masks = sync.OnceValue(func() []mask {
	return []mask{
		{regexp.MustCompile(`(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]{6,}\b`), "#", true},
		{regexp.MustCompile(`\b\d{4}[-/]\d\d[-/]\d\d[T _]\d\d[:_]\d\d[:_]\d\d[\d.,_]*Z?`), "#", true},
		{regexp.MustCompile(`(localhost|\d+\.\d+\.\d+\.\d+|\]):\d{4,5}\b`), "$1:#", true},
		{regexp.MustCompile(`([\w$]@)[0-9a-f]{5,8}\b`), "$1#", true},
		{regexp.MustCompile(`(https?://[^\s?]+)\?\S+`), "$1", false},
		{regexp.MustCompile(`(\.[A-Za-z]\w*)(?::\d+)+\b|(\.[A-Za-z]\w*)\(\d+(?:, ?\d+)*\)`), "$1$2", false},
		{regexp.MustCompile(`(?i)\b(status|status code|http|http/[\d.]+|error|code|response)(:? \(?)([45]\d\d)\b`), "${1}${2}http$3", false},
		{regexp.MustCompile(`\b([45]\d\d) (Bad|Unauth|Forbid|Not|Conflict|Too|Internal|Service|Gateway)`), "http$1 $2", false},
		// Java 8 gives a method's descriptor where later versions give its declaration.
		{regexp.MustCompile(`(NoSuchMethodError: )'?(?:\S+ )?([\w.$<>]+)\(.*`), "$1$2", false},
		{regexp.MustCompile(`\b(?:\d+(?:\.\d+)? ?(?:[nµum]?s|m|h|secs?|seconds?|mins?|minutes?|[kKMG]i?B|bytes))+\b`), "#", false},
		{regexp.MustCompile(`\bv?\d+(?:[.,:]\d+)*\b|\d+(?:\.\d+)+|\d{6,}|_\d{4,}`), "#", false},
		{regexp.MustCompile(`(?i)\b(?:ubuntu|linux|macos|darwin|windows|win32|x86_64|amd64|x64|aarch64|arm64)\b`), "#", false},
		{regexp.MustCompile(`\.exe\b`), "", false},
		{regexp.MustCompile(`#(?:[-.:, ]*#)+`), "#", false},
	}
})

var (
	longWord      = lazy(`[A-Za-z0-9]{7,}`)
	timedOut      = lazy(`(?i)\btime(?:d ?)?out\b|deadline exceeded`)
	missingCode   = lazy(`^(?:NoClassDefFound|ClassNotFound|NoSuchMethod|NoSuchField|Import|ModuleNotFound)E`)
	exceptionName = lazy(`^(?:[\w$]+[.\\])*(\w+(?:Error|Exception))\b`)
)

// normalise reduces a message to what stays the same from run to run.
func normalise(text string) string {
	text = strings.NewReplacer("‘", "'", "’", "'", "`", "'", "“", `"`, "”", `"`).Replace(plain.Line(text))
	text = longWord().ReplaceAllStringFunc(stablePaths(text), maskID)
	for _, m := range masks() {
		text = m.pattern.ReplaceAllString(text, m.replacement)
	}
	return plain.Shorten(text, keyRunes)
}

// stableName is normalise for the name of a test or suite.
func stableName(name string) string {
	name = stablePaths(plain.Line(name))
	for _, m := range masks() {
		if m.inNames {
			name = m.pattern.ReplaceAllString(name, m.replacement)
		}
	}
	return plain.Shorten(name, keyRunes)
}

// maskID hides a hash or a random name: hex with a digit, or letters and digits
// that alternate more than a name's do.
func maskID(word string) string {
	changes := 0
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) != isDigit(word[i-1]) {
			changes++
		}
	}
	if changes >= 4 || changes > 0 && strings.Trim(word, "0123456789abcdefABCDEF") == "" {
		return "#"
	}
	return word
}

// errorKind tells a test's crash or timeout from its failed assertion, so that
// a known flake does not hide a new break. It holds none of the message's values.
func errorKind(message string) string {
	name := exceptionName().FindStringSubmatch(message)
	switch {
	case strings.HasPrefix(message, "panic: "):
		return "panic"
	case strings.Contains(message, "race detected"):
		return "race"
	case name != nil && missingCode().MatchString(name[1]):
		// Here the message names what is missing, which is no value of the test's.
		return normalise(strings.ReplaceAll(message[len(name[0])-len(name[1]):], "/", "."))
	case name != nil && !assertion().MatchString(name[1]):
		return name[1]
	case message == "test timed out" || message == "timed out" || testTimeout().MatchString(message):
		return "timeout"
	}
	return ""
}

var testTimeout = lazy(`(?i)^(?:error: |thrown: ")?(?:test timed out|(?:test |exceeded )?timeout of \d)`)
