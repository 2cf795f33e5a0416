package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/gh-oncall/gh-oncall/triage"
)

func TestRecordsNeverCutAnID(t *testing.T) {
	rows := [][]string{
		{"acme/mesh", "c-0123456789", "policy_decline", "再接続 was refused by the guard on protected files, as it should be"},
		{"acme/mesh", "c-abcdef0123", "flake", ""},
	}
	for _, c := range []struct {
		width string
		fit   fitter
		want  string
	}{
		{"80", cutToFit, `
ID            CLASS           CAUSE
c-0123456789  policy_decline  再接続 was refused by the guard on protected file…
c-abcdef0123  flake
`},
		{"80", wrapToFit, `
ID            CLASS           CAUSE
c-0123456789  policy_decline  再接続 was refused by the guard on protected
                              files, as it should be
c-abcdef0123  flake
`},
		{"40", wrapToFit, `
ID            CLASS
c-0123456789  policy_decline
  再接続 was refused by the guard on
  protected files, as it should be
c-abcdef0123  flake
`},
	} {
		t.Setenv("GH_FORCE_TTY", c.width)
		t.Setenv("NO_COLOR", "1")
		t.Setenv("CLICOLOR_FORCE", "")
		var out strings.Builder
		a := &app{term: term.FromEnv(), out: &out}
		if err := a.records([]string{"ID", "CLASS", "CAUSE"}, rows, c.fit); err != nil || out.String() != c.want[1:] {
			t.Errorf("at %s columns: %v\n%swant%s", c.width, err, &out, c.want)
		}
	}
}

func TestAResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	closed, err := os.Create(t.TempDir() + "/out")
	if err = errors.Join(err, closed.Close()); err != nil {
		t.Fatal(err)
	}
	a := &app{out: closed}
	if err := emit(a, 0, func() error { fmt.Fprintln(a.out, "result"); return nil }); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestShortfall(t *testing.T) {
	now := time.Date(2026, 7, 13, 12, 0, 0, 0, time.UTC)
	expired, down := triage.Gap{Detail: "a log has expired", Final: true}, triage.Gap{Detail: "no network"}
	for want, source := range map[string]triage.Source{
		"": {Synced: now},
		"is stale, last synced 3h ago: run `gh-oncall sync`; it is partial: a log has expired": {Synced: now.Add(-3 * time.Hour), Gaps: []triage.Gap{expired}},
		"is partial: `gh-oncall doctor` lists 2 gaps":                                          {Synced: now, Gaps: []triage.Gap{expired, expired}},
		"is partial: no network (`gh-oncall doctor` lists all 2 gaps)":                         {Synced: now, Gaps: []triage.Gap{expired, down}},
	} {
		if got := shortfall(source, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSpan(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "12 H": 12 * time.Hour, "1.5d": 36 * time.Hour, "2w": 14 * day,
		"7": 0, "-1d": 0, "401d": 0, "1e30w": 0, "nand": 0, "d": 0,
	} {
		var got span
		if err := got.Set(text); time.Duration(got) != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v", text, time.Duration(got), err)
		}
	}
}
