package prose

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/gh-oncall/gh-oncall/ui/internal/cells"
)

func TestOnlyOurOwnStylesReachTheTerminal(t *testing.T) {
	ours := strings.NewReplacer("\x1b[m", "", "\x1b[1m", "", "\x1b[38;5;32m", "")
	for _, text := range []string{
		"raw \x1b[2J\x1b]0;title\a end",
		"entity &#27;[2J &#x1b;[8m &#27;[31;41m &#7; &#13; &#8238; &#155;2J end",
		"twice &amp;#27;[8m end",
		"`&#27;[5m` and\n```\n&#27;[5m\n```\nend",
		"[link](https://example.com/&#27;]52;c;aGk=&#7;) end",
		"| a |\n|---|\n| &#27;[7m |\n\nend",
	} {
		drawn := ours.Replace(strings.Join(New("32").Lines(text, 60), " "))
		if strings.ContainsFunc(drawn, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }) ||
			!strings.Contains(drawn, "end") {
			t.Errorf("%q was drawn as %q", text, drawn)
		}
	}
}

func TestDrawsStructureWithoutColour(t *testing.T) {
	got := New("").Lines("## Options\n\n1. use `retry`\n2. 待つ\n\n\n\nThat is all.", 30)
	want := []string{"\x1b[1mOptions\x1b[m", "", "1. use `retry`", "2. 待つ", "", "That is all."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLongLinesWrap(t *testing.T) {
	for _, line := range New("32").Lines("```\n"+strings.Repeat("x", 200)+"\n```\n"+strings.Repeat("word ", 50), 40) {
		if cells.Width(line) > 40 {
			t.Errorf("%q is too wide", line)
		}
	}
}
