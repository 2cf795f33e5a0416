package cells

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTextStaysWithinItsCells(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "  ", "-", "--flag", "日本語", "👩‍💻", "é", "✓"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		width := rapid.IntRange(-1, 30).Draw(t, "width")
		for name, line := range map[string]string{"Fit": Fit(text, width), "Right": Right(text, width), "Spread": Spread(text, text, width)} {
			if Width(line) != max(width, 0) {
				t.Fatalf("%s gave %q, which is %d cells", name, line, Width(line))
			}
		}
		lines := Wrap(text, width)
		for _, line := range lines {
			if Width(line) > max(width, 2) {
				t.Fatalf("Wrap gave %q, which is %d cells", line, Width(line))
			}
		}
		if got, want := strings.ReplaceAll(strings.Join(lines, ""), " ", ""), strings.ReplaceAll(text, " ", ""); got != want {
			t.Fatalf("Wrap changed the text to %q", got)
		}
	})
}

func TestHeadShowsThatTextWasDropped(t *testing.T) {
	lines := []string{"one", "two", "three"}
	if got := strings.Join(Head(lines, 2, 7), "|"); got != "one|two th…" {
		t.Errorf("got %q", got)
	}
	if lines[1] != "two" {
		t.Errorf("Head changed its argument: %q", lines)
	}
}
