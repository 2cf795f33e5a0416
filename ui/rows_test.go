package ui

import (
	"testing"

	"github.com/gh-oncall/gh-oncall/triage"
)

func TestALongPathGivesWayToTheMessage(t *testing.T) {
	for title, want := range map[string]string{
		"core/src/main/Shop.java:12: no symbol a/b": "…/Shop.java:12: no symbol a/b",
		"a/b/c.go:1: short":                         "",
		"TestRoutes/get/by_id: got 404, want 200":   "",
		"https://example.com/a/b answered with 503": "",
	} {
		if want == "" {
			want = title
		}
		if got := shortTitle(title, 30); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARowShowsTheStateOfItsOwnRekick(t *testing.T) {
	cluster := &triage.Cluster{Occurrences: []triage.Occurrence{{Run: 1}, {Run: 2}}}
	m := &model{batches: []batch{{actions: []triage.Action{{Status: triage.Sent}, {Status: triage.Queued}}}}}
	for i := range m.batches[0].actions {
		action := &m.batches[0].actions[i]
		action.Kind, action.Run = triage.Rekick, int64(i+1)
	}
	for run, want := range map[int64]string{1: "✓ done", 2: "queued"} {
		row := triage.Row{InInbox: true, Cluster: cluster, Issue: &triage.Escalation{Runs: []int64{run}}}
		if got, _ := m.badge(row, false); got != want {
			t.Errorf("the issue of run %d shows %q, want %q", run, got, want)
		}
	}
}

func TestAClassIsNeverCutBesideSecurity(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		d := w.sit(t, 80, 24, Options{})
		d.press("O")
		d.wait(longEnough)
		d.see("off-scope sec")
	})
}
