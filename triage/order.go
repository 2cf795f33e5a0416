package triage

import (
	"cmp"
	"slices"
	"strings"
)

// trueFirst orders the row for which something holds before the other.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func byNeed(a, b Row) int {
	red := func(r Row) bool { return r.Cluster != nil && r.Cluster.Red }
	return cmp.Or(
		trueFirst(!a.Hidden(), !b.Hidden()),
		trueFirst(a.security(), b.security()),
		trueFirst(red(a), red(b)),
		a.Issue.WaitingSince.Compare(b.Issue.WaitingSince),
		strings.Compare(a.Repo, b.Repo),
		a.Issue.Number-b.Issue.Number,
	)
}

func (b *Board) sortByImpact() {
	ranks := make(map[*Cluster]int, len(b.Failures))
	for _, row := range b.Failures {
		c := row.Cluster
		ranks[c] = slices.Index([]bool{c.Red, c.State == Regressed, c.State == New, c.active() && b.growing(c), c.active(), c.State == Recovered, true}, true)
	}
	slices.SortFunc(b.Failures, func(x, y Row) int {
		if order := ranks[x.Cluster] - ranks[y.Cluster]; order != 0 {
			return order
		}
		return cmp.Or(y.Cluster.LastSeen.Compare(x.Cluster.LastSeen), strings.Compare(x.Key, y.Key))
	})
}

// growing reports whether a cluster failed more in the last week than in the week before.
func (b *Board) growing(c *Cluster) bool {
	trend := 0
	for _, occurrence := range c.Occurrences {
		if age := b.Now.Sub(occurrence.At); age < 7*day {
			trend++
		} else if age < 14*day {
			trend--
		}
	}
	return trend > 1
}
