package logscan

import (
	"slices"
	"strings"
)

var assertion = lazy(`(?i)assert|\bexpect(?:ed|ing)?\b|\bwant(?:ed)?\b|\bshould\b|\bto (?:be|equal|match|contain|throw)\b|comparisonfailure|not equal|^(?:received|actual|left|right) ?:|^got\b|^[-+>] |^\d+ \|`)

var (
	// unwanted introduces an error that a test ran into, although it reads as an assertion.
	unwanted = lazy(`(?i)\b(?:expected|want(?:ed)?|expecting) (?:no err\w*|<?nil>?|success)|no error expected|unexpected error|not to have occurred|got unwanted exception`)
	loopback = lazy(`localhost|\b127\.0\.0\.1\b|\b0\.0\.0\.0\b|::1\b`)
	hostName = lazy(`(?i)(?:://|lookup |ENOTFOUND |EAI_AGAIN |host[=:]? ?'?|HostException: |connection to )((?:[a-z\d-]+\.)+[a-z]{2,})\b`)
)

// isComparison reports whether text is an assertion's, so that its words are data.
func isComparison(text string) bool {
	return assertion().MatchString(text) && !unwanted().MatchString(text)
}

// namesOutsideHost reports whether text names a host on the internet, as
// opposed to the runner, a container or one that a test has made up.
func namesOutsideHost(text string) bool {
	private := []string{"local", "localhost", "localdomain", "internal", "invalid", "test", "example", "svc", "lan"}
	host := hostName().FindStringSubmatch(text)
	return host != nil && !slices.Contains(private, strings.ToLower(host[1][strings.LastIndexByte(host[1], '.')+1:]))
}

// natureOf reads the nature of a cause from its own words.
func natureOf(aboutCode bool, texts ...string) Nature {
	b := book()
	best := len(b.literals)
	for _, text := range texts {
		for _, h := range b.finder.find(text) {
			l := b.literals[h.literal]
			if l.word == nil || l.word.nature == Code || h.literal >= best {
				continue
			}
			if standsAlone(text[:h.end-l.size], text[h.end:], true) && l.word.blames(text, aboutCode) {
				best = h.literal
			}
		}
	}
	if best == len(b.literals) {
		return Code
	}
	return b.literals[best].word.nature
}

// blames reports whether the word, in this text, is the infrastructure's fault.
// What an assertion compares is data, and a server on the runner is the project's.
func (w *word) blames(text string, aboutCode bool) bool {
	switch {
	case isComparison(text):
		return false
	case w.nature == Transient && namesOutsideHost(text):
		return true
	case w.nature == Transient || w.service:
		return !loopback().MatchString(text) && (!w.service || !aboutCode)
	}
	return true
}

// killedByKernel recognises the exit code of SIGKILL, which on a runner means memory.
var killedByKernel = lazy(`(?:exit code:?|exited with|exit status|\] Error) 137\b`)
