package screen

import (
	"os"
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

func TestKeyboardRemembersWhatArrivedTogether(t *testing.T) {
	in, terminal, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer terminal.Close()
	k := &Keyboard{File: in}
	for _, step := range []struct{ read, burst string }{
		{"r", "r"}, {"I think\r", "I think\r"}, {"\x1b[A\x1b[A", ""}, {"\x1b[Bx y", "x y"},
		{"fills the buffer", "fills the buffer"}, {"r", "fills the buffer"}, {"r", "r"},
	} {
		if _, err := terminal.WriteString(step.read); err != nil {
			t.Fatal(err)
		}
		if _, err := k.Read(make([]byte, 16)); err != nil || k.Burst() != step.burst {
			t.Errorf("after %q the burst is %q (%v), want %q", step.read, k.Burst(), err, step.burst)
		}
	}
}
