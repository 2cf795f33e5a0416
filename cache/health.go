package cache

import (
	"context"
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/triage"
)

// Health reports on a repository's executions. Unless the cache is offline or q
// says CacheOnly, it first fetches the window and the period before it. When
// that stops early, the error comes with a report of what is cached; only a
// report without a Repo is of no use.
func (c *Cache) Health(ctx context.Context, repo string, q triage.HealthQuery, progress func(Progress)) (triage.Health, error) {
	now := c.now().Truncate(time.Second)
	var fetched fetchResult
	if since := now.Add(-2 * q.Window()); !q.CacheOnly {
		fetched = c.fetchRuns(ctx, repo, since, progress, func(s *session) error { return s.readExecutions(ctx, q, since) })
	}
	w, err := c.window(ctx, repo, q.Reach(now), now.Add(-q.Window()), now, fetched)
	if err != nil {
		return triage.Health{}, err
	}
	board, err := c.Board(ctx)
	if err != nil {
		return triage.Health{}, err
	}
	return board.Health(w, q), fetched.stopped
}

// readExecutions reads the failures since a time and, for a report on one job, every run's jobs.
func (s *session) readExecutions(ctx context.Context, q triage.HealthQuery, since time.Time) error {
	if q.Job != "" {
		runs, err := s.store.Outlines(ctx, s.repo.Key, since)
		if err != nil {
			return err
		}
		runs = slices.DeleteFunc(runs, func(run triage.Run) bool { return !q.Covers(&run) || !run.JobsUnread() || run.Gone })
		slices.Reverse(runs) // the window itself comes first, in case the quota runs out
		err = each(ctx, s, "jobs", runs, func(ctx context.Context, run triage.Run) error { return s.inspect(ctx, run.ID) })
		if err != nil {
			return err
		}
	}
	return s.inspectSince(ctx, since)
}

// A fetchResult is how the fetching for a report went.
type fetchResult struct {
	gaps    []triage.Gap
	stopped error
}

// fetchRuns lists the runs since a time, and then lets read fetch what a report needs of them.
func (c *Cache) fetchRuns(ctx context.Context, repo string, since time.Time, progress func(Progress), read func(*session) error) fetchResult {
	if c.options.Offline {
		return fetchResult{}
	}
	s, err := c.connect(ctx, repo, forReading, progress)
	if err != nil {
		return fetchResult{[]triage.Gap{gapOf(err)}, err}
	}
	for _, step := range []func() error{
		func() error { return s.rediagnose(ctx) },
		func() error { return s.listRuns(ctx, since, since) },
		func() error { return s.readUnfinishedRuns(ctx) },
		func() error { return read(s) },
	} {
		if err := s.tolerate("runs", step()); err != nil {
			return fetchResult{append(s.gaps, gapOf(err)), err}
		}
	}
	return fetchResult{gaps: s.gaps}
}

// window loads what is cached of the runs since reach, for a report on those between from and to.
func (c *Cache) window(ctx context.Context, repo string, reach, from, to time.Time, fetched fetchResult) (triage.Window, error) {
	_, stored, err := c.find(ctx, repo)
	if err != nil {
		return triage.Window{}, err
	}
	if fetched.stopped != nil && stored.State.RunsFrom.IsZero() {
		return triage.Window{}, fetched.stopped
	}
	w := triage.Window{Repo: stored.Repo, From: from, To: to, ListedFrom: stored.State.RunsFrom, ListedTo: stored.State.RunsTo, Gaps: fetched.gaps}
	if w.Runs, err = c.store.Runs(ctx, stored.Key, reach); err != nil {
		return w, err
	}
	w.Inspections, err = auditNotes.Since(ctx, c.store, stored.Key, from)
	return w, err
}
