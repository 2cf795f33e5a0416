package ui

import (
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/triage"
)

// badgeLife is how long a row goes on showing what was done to it.
const badgeLife = 10 * time.Minute

// badge says what this session last did to a row. It says done only of what was sent or saved.
func (m *model) badge(row triage.Row, held bool) (text string, t tone) {
	for _, b := range slices.Backward(m.batches) {
		if b.finished && !held && m.now.Sub(b.ended) > badgeLife {
			continue
		}
		var statuses []triage.Status
		for _, action := range actionsOn(row, b.actions) {
			double := action.ID == 0 && (action.Reason == "duplicate" || action.Reason == "running") // the first tells more
			if action.Status != triage.Undone && !double {
				statuses = append(statuses, action.Status)
			}
		}
		if at := slices.IndexFunc(statuses, triage.Status.Pending); at >= 0 {
			return string(statuses[at]), busy
		}
		if at := slices.IndexFunc(statuses, troubled); at >= 0 {
			return "✗ " + string(statuses[at]), bad
		}
		if len(statuses) > 0 {
			return "✓ done", good
		}
	}
	if held {
		return "gone", quiet
	}
	return "", quiet
}

// actionsOn returns those of one batch's actions that are about a row. Issues can
// share a cluster, so the runs that an issue itself names come first.
func actionsOn(row triage.Row, actions []triage.Action) []triage.Action {
	var own, shared []triage.Action
	for _, a := range actions {
		switch {
		case a.Repo != row.Repo:
		case a.Kind != triage.Rekick:
			if concerns(a, row) {
				own = append(own, a)
			}
		case row.InInbox && (isBlocked(row, a.Run) || slices.Contains(row.Issue.Runs, a.Run)):
			own = append(own, a)
		case row.InInbox && len(row.Issue.Blocked) > 0:
		case slices.ContainsFunc(occurrences(row), func(o triage.Occurrence) bool { return o.Run == a.Run }):
			shared = append(shared, a)
		}
	}
	if len(own) > 0 {
		return own
	}
	return shared
}

func concerns(a triage.Action, row triage.Row) bool {
	if a.Issue != 0 && row.Issue != nil {
		return a.Issue == row.Issue.Number
	}
	return row.Cluster != nil && slices.Contains(a.Clusters, row.Cluster.ID)
}
