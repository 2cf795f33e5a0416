package chart

import (
	"strings"
	"testing"
	"time"

	"github.com/gh-oncall/gh-oncall/ui/internal/theme"
)

func july(day int) time.Time { return time.Date(2026, 7, day, 0, 0, 0, 0, time.UTC) }

func TestSparkTellsNoRunsFromNoFailures(t *testing.T) {
	days := Span([]Day{{july(1), 9, 9}, {july(11), 4, 0}, {july(13), 900, 1}, {july(14), 900, 800}}, july(14).Add(time.Hour), 5)
	if got := Spark(days, &theme.Theme{}); got != ".▁.▃▇" {
		t.Errorf("got %q", got)
	}
}

func TestBars(t *testing.T) {
	days := Span([]Day{{july(1), 6, 0}, {july(3), 3, 4}, {july(14), 6, 1}}, july(14), 14)
	marks := []Mark{{july(3).Add(time.Hour), "+"}, {july(3).Add(2 * time.Hour), "x"}, {july(9), "f"}}
	want := []string{
		"4 failed ┤    █",
		"         │    █                     ▄",
		"   6 ran ┤▆   ▃                     ▆",
		"         └────+x──────────f───────────",
		"          Jul 1         Jul 8   Jul 14",
	}
	for i, line := range Bars(days, marks, 40, 2, &theme.Theme{}) {
		if got := strings.TrimRight(line, " "); got != want[i] {
			t.Errorf("line %d:\n got %s\nwant %s", i, got, want[i])
		}
	}
}
