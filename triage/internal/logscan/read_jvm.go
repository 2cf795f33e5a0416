package logscan

import (
	"slices"
	"strings"
)

// readMaven leaves out the advice that follows every failed goal.
func readMaven(f *finding, _ view) bool {
	if i := slices.IndexFunc(f.lines, func(l line) bool { return l.level < erroneous }); i > 0 {
		f.lines, f.last = f.lines[:i], f.lines[i].number-1
	}
	if _, reason, _ := strings.Cut(f.message, ":"); !isSpecific(reason) && len(f.lines) > 1 {
		f.detail = f.lines[1].body
	}
	return true
}

var (
	artifact        = lazy(`[a-z][\w.-]+:[a-z][\w.-]+:`)
	readConvergence = above(reach, `^(?P<msg>Dependency convergence error for .*?)(?: paths to dependency are:)?$`)
)

// readEnforcer finds the dependency, since a rule's own message is always the same.
func readEnforcer(f *finding, v view) bool {
	readReasonBelow(f, v)
	if strings.Contains(f.message, "See above") && readConvergence(f, v) {
		f.detail = "convergence"
	} else if i := slices.IndexFunc(f.lines, func(l line) bool { return artifact().MatchString(l.body) }); i > 0 {
		f.detail = f.lines[i].body
	}
	return true
}

// readGradle joins the failed task to the innermost reason.
func readGradle(f *finding, _ view) bool {
	if len(f.lines) < 2 {
		return false
	}
	f.lines = f.lines[1:]
	f.head, f.message = f.lines[0], f.lines[0].body
	for _, l := range f.lines[1:] {
		if reason, ok := strings.CutPrefix(l.body, "> "); ok {
			f.detail = reason
		}
	}
	if f.detail != "" {
		f.message, f.detail = f.message+" "+f.detail, ""
	}
	if i := slices.IndexFunc(f.lines, func(l line) bool { return strings.HasSuffix(l.body, ":") }); i >= 0 && i+1 < len(f.lines) {
		f.detail = f.lines[i+1].body
	}
	return true
}
