package screen

import (
	"strings"
	"testing"
)

func TestPaintWritesOnlyWhatChanged(t *testing.T) {
	var out strings.Builder
	s := New(nil, &out)
	paint := func(frame string) string {
		out.Reset()
		if err := s.Paint(frame); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if err := s.Enter(); err != nil {
		t.Fatal(err)
	}
	paint("first\nsecond")
	if got := paint("first\nsecond"); got != "" {
		t.Errorf("the same frame wrote %q", got)
	}
	if got := paint("first\nother"); strings.Contains(got, "first") || !strings.Contains(got, "other") {
		t.Errorf("one changed line wrote %q", got)
	}
	out.Reset()
	s.Leave()
	s.Leave()
	if out.String() != handBack {
		t.Errorf("leaving twice wrote %q", out.String())
	}
	if got := paint("late"); got != "" {
		t.Errorf("a frame after leaving wrote %q", got)
	}
}

func TestTellsPastedTextFromKeys(t *testing.T) {
	for read, want := range map[string]bool{
		"r": false, "é": false, "\r": false, " ": false, "j ": false, "jjj": false, "\x1b[A\x1b[A": false, "\x1b[200~some text\x1b[201~": false,
		"I think": true, "r u": true, "r\n": true, "日本": true,
	} {
		if got := isText([]byte(read)); got != want {
			t.Errorf("isText(%q) = %v", read, got)
		}
	}
}
