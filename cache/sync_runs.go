package cache

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const (
	headPages  = 10               // read by every sync, so that a re-run among them is noticed at once
	sweepPages = 200              // at most, per hour
	clockSlack = 10 * time.Minute // between our clock and GitHub's
)

// runCursor is a session's place in the list of runs, which is newest first.
type runCursor struct {
	began   time.Time
	page    int       // the last one read
	oldest  time.Time // of that page
	reached time.Time // every run created since then is stored
	ended   bool
	failed  bool

	known, knownTo time.Time // what earlier syncs had listed
}

// covers reports whether this session knows every run created since a time to be listed.
func (s *session) covers(since time.Time) bool {
	return !s.cursor.reached.IsZero() && !s.cursor.reached.After(since)
}

// listRuns goes on through the list until every run since until is stored. It
// keeps the runs since since, and passes over what earlier syncs have listed.
func (s *session) listRuns(ctx context.Context, since, until time.Time) error {
	c := &s.cursor
	if c.page == 0 {
		c.began, c.known, c.knownTo = s.now(), s.state().RunsFrom, s.state().RunsTo
	}
	for !c.ended && (!s.covers(until) || c.page < headPages && c.oldest.After(since)) {
		page, runs, more, err := s.nextPage(ctx)
		if err == nil {
			err = s.saveRuns(ctx, runs, since, page <= headPages)
		}
		if c.failed = err != nil; c.failed {
			return failing(err, "list the runs")
		}
		c.page, c.ended, c.oldest = page, !more || len(runs) == 0, since
		if !c.ended {
			// Runs of the very same second may follow on the next page.
			c.oldest = latest(since, runs[len(runs)-1].Created.Add(time.Second))
		}
		c.reached = c.oldest
		if !c.known.IsZero() && (c.oldest.Before(c.knownTo.Add(-clockSlack)) || c.oldest.Equal(since) && since.Before(c.knownTo)) {
			c.reached = earliest(c.oldest, c.known)
		}
		if err := s.updateState(ctx, func(state *store.SyncState) { state.RunsFrom, state.RunsTo = c.reached, c.began }); err != nil {
			return err
		}
		s.report(Progress{Phase: "runs", Done: (page-1)*github.PageSize + len(runs)})
	}
	return nil
}

// nextPage reads the page after the cursor or, past the head, the page on which the stored runs end.
func (s *session) nextPage(ctx context.Context) (page int, runs []triage.Run, more bool, err error) {
	c := &s.cursor
	page = c.page + 1
	if page > headPages && c.reached.Before(c.oldest) {
		stored, err := s.store.CountRuns(ctx, s.repo.Key, c.reached)
		if err != nil {
			return 0, nil, false, err
		}
		page = max(page, stored/github.PageSize)
	}
	for ; ; page-- {
		runs, more, err = s.api.Runs(ctx, page)
		// Deleted runs make the count overshoot, which would leave a hole.
		if err != nil || page == c.page+1 || len(runs) > 0 && !runs[0].Created.Before(c.reached) {
			return page, runs, more, err
		}
	}
}

func (s *session) saveRuns(ctx context.Context, runs []triage.Run, since time.Time, remember bool) error {
	err := s.store.SaveRuns(ctx, s.repo.Key, runs, since)
	if err == nil && remember {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, run := range runs {
			s.fresh[run.ID] = !run.Created.Before(since)
		}
	}
	return err
}

// readRun reads one run from GitHub, and returns it as it is then stored.
func (s *session) readRun(ctx context.Context, id int64) (triage.Run, error) {
	run, err := s.api.Run(ctx, id)
	switch {
	case github.Absent(err):
		err = s.store.MarkGone(ctx, s.repo.Key, id)
	case err == nil:
		err = s.saveRuns(ctx, []triage.Run{run}, time.Time{}, true)
	}
	if err != nil {
		return run, failing(err, "read run %d", id)
	}
	return s.store.Run(ctx, s.repo.Key, id)
}

func (s *session) isFresh(run int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fresh[run]
}

func (s *session) readUnfinishedRuns(ctx context.Context) error {
	ids, err := s.store.Unfinished(ctx, s.repo.Key)
	if err != nil {
		return err
	}
	return each(ctx, s, "running runs", slices.DeleteFunc(ids, s.isFresh), func(ctx context.Context, id int64) error {
		_, err := s.readRun(ctx, id)
		return err
	})
}

// readCitedRuns reads each run that a tracked issue cites, and keeps the red ones of open issues current.
func (s *session) readCitedRuns(ctx context.Context) error {
	issues, err := s.store.IssueEntries(ctx, s.repo.Key)
	if err != nil {
		return err
	}
	watched := map[int64]bool{}
	for _, issue := range issues {
		for _, id := range issue.Cited {
			watched[id] = watched[id] || issue.Open
		}
	}
	uninspected, err := s.store.Uninspected(ctx, s.repo.Key, time.Time{}, "", false)
	if err != nil {
		return err
	}
	ids := slices.Sorted(maps.Keys(watched))
	slices.Reverse(ids)
	return each(ctx, s, "cited runs", ids, func(ctx context.Context, id int64) error {
		run, err := s.store.Run(ctx, s.repo.Key, id)
		if err != nil {
			return err
		}
		live := watched[id] && !run.Gone && run.Conclusion != "success" && s.now().Sub(run.Created) < rerunWindow
		unknown := run.ID == 0
		if unknown || live && !s.isFresh(id) {
			if run, err = s.readRun(ctx, id); err != nil {
				return err
			}
		}
		if unknown && needsInspection(run) || slices.Contains(uninspected, id) {
			err = s.inspect(ctx, id)
		}
		if err == nil && watched[id] && run.ForPull() && run.Failed() && s.now().Sub(run.Created) < rerunWindow {
			_, err = s.readPullState(ctx, run) // so that a plan from the cache knows of a closed one
		}
		return err
	})
}

// readDefaultBranchFailures reads them ahead of the rest, while the past is not listed yet.
func (s *session) readDefaultBranchFailures(ctx context.Context, since time.Time) error {
	if s.covers(since) {
		return nil // the last pass takes them first anyway
	}
	runs, err := s.api.FailuresOn(ctx, s.repo.DefaultBranch)
	if err == nil {
		err = s.saveRuns(ctx, runs, since, false)
	}
	if s.stops(err) {
		return err
	}
	ids, err := s.store.Uninspected(ctx, s.repo.Key, since, s.repo.DefaultBranch, true)
	if err != nil {
		return err
	}
	return each(ctx, s, "failed runs", ids, s.inspect)
}

// sweep looks for re-runs beyond the head of the list. A re-run keeps its old place there.
func (s *session) sweep(ctx context.Context, since time.Time) error {
	page := max(s.state().SweepPage, headPages+1)
	ended := s.cursor.page <= headPages && (s.cursor.ended || !s.cursor.oldest.After(since))
	for last := page + sweepPages; !ended && page < last; page++ {
		runs, more, err := s.api.Runs(ctx, page)
		if err == nil {
			err = s.saveRuns(ctx, runs, since, false)
		}
		if err == nil {
			err = s.updateState(ctx, func(state *store.SyncState) { state.SweepPage = page + 1 })
		}
		if err != nil {
			return failing(err, "look for re-runs of older runs")
		}
		ended = !more || len(runs) == 0 || runs[len(runs)-1].Created.Before(since)
		s.report(Progress{Phase: "re-runs", Done: page * github.PageSize})
	}
	return s.updateState(ctx, func(state *store.SyncState) {
		if state.Swept = s.now(); ended {
			state.SweepPage = 0
		}
	})
}
