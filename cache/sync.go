package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const (
	rerunWindow = 30 * day // GitHub re-runs nothing older
	retention   = 90 * day
	sweepEvery  = time.Hour
)

// Synced is how one repository's sync went.
type Synced struct {
	Source   triage.Source
	Requests int
}

// Sync brings each repository's runs of the last since (0 for 30 days) and its
// tracked issues into the cache, the most needed first. What goes wrong becomes
// a gap; the error joins what stopped a repository altogether. progress may be
// nil, and is called from several goroutines.
func (c *Cache) Sync(ctx context.Context, since time.Duration, progress func(Progress)) ([]Synced, error) {
	if c.options.Offline {
		return nil, errOffline
	}
	lock := c.syncLock()
	if _, err := lock.TryRLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	results, errs := make([]Synced, len(c.options.Repos)), make([]error, len(c.options.Repos))
	var group errgroup.Group // side by side, so that one busy repository cannot starve the rest
	for i, repo := range c.options.Repos {
		group.Go(func() error {
			results[i], errs[i] = c.syncRepo(ctx, repo, c.now().Add(-cmp.Or(since, rerunWindow)), progress)
			errs[i] = failing(errs[i], "sync %s", repo.Name)
			return nil
		})
	}
	_ = group.Wait()
	return results, errors.Join(errs...)
}

// Rebuild makes the next sync read everything again. The journal, verdicts, merges, snoozes and logs stay.
func (c *Cache) Rebuild(ctx context.Context) error {
	if c.options.Offline {
		return errOffline
	}
	for _, repo := range c.options.Repos {
		stored, err := c.store.Repo(ctx, repo.Host, repo.Name)
		if err == nil {
			err = c.store.Distrust(ctx, stored.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Cache) syncRepo(ctx context.Context, repo Repo, since time.Time, progress func(Progress)) (Synced, error) {
	var result Synced
	s, err := c.connect(ctx, repo.Name, forReading, progress)
	reached := err == nil
	if reached {
		err = s.sync(ctx, since)
	}
	if s != nil {
		result.Requests = s.api.Requests()
	}
	ending := context.WithoutCancel(ctx)
	stored, storeErr := c.store.Repo(ending, repo.Host, repo.Name)
	switch {
	case storeErr != nil || stored.Key == 0:
	case reached:
		storeErr = s.conclude(ending, since, err)
		stored = s.repo
	case ctx.Err() == nil:
		stored.State, storeErr = c.store.UpdateState(ending, stored.Key, func(state *store.SyncState) {
			// The data is as it was, so its gaps stay; only the reason for the last failure is replaced.
			state.Gaps = append(slices.DeleteFunc(state.Gaps, stoppedSync), gapOf(err))
		})
	}
	err = cmp.Or(err, storeErr)
	c.noteTrouble(repo, err, storeErr != nil || stored.Key == 0)
	if err == nil {
		_, err = c.analysis(ctx, stored)
	}
	result.Source = c.source(repo, stored)
	return result, err
}

func stoppedSync(gap triage.Gap) bool {
	kinds := []github.Kind{github.Login, github.SSO, github.NotFound, github.Permission, github.Network, github.Server, github.RateLimited, github.Reserve, github.Rejected, "error"}
	return slices.Contains(kinds, github.Kind(gap.Kind))
}

// noteTrouble keeps in memory a failure that the database could not take.
func (c *Cache) noteTrouble(repo Repo, err error, unstored bool) {
	c.troubleMu.Lock()
	defer c.troubleMu.Unlock()
	delete(c.trouble, repo)
	if err != nil && unstored {
		c.trouble[repo] = gapOf(err)
	}
}

// sync fetches in order of need: tracked issues, their runs, default-branch failures, the last day, then the past.
func (s *session) sync(ctx context.Context, since time.Time) error {
	now := s.now()
	sweepDue := !s.state().Swept.IsZero() && now.Sub(s.state().Swept) >= sweepEvery
	lastDay := latest(since, now.Add(-day))
	err := s.updateState(ctx, func(state *store.SyncState) {
		if state.Syncing = true; state.Synced.IsZero() {
			state.Synced, state.Swept = now, now
			state.Gaps = []triage.Gap{{Kind: "first_sync", Detail: "the first sync has not finished"}}
		}
	})
	// One list that cannot be read becomes a gap, and the others are still read.
	step := func(phase string, do func() error) {
		if err == nil {
			err = s.tolerate(phase, do())
		}
	}
	step("logs", func() error { return s.rediagnose(ctx) })
	step("issues", func() error { return s.syncIssues(ctx, sweepDue) })
	step("runs", func() error { return s.listRuns(ctx, since, lastDay) })
	step("runs", func() error { return s.readCitedRuns(ctx) })
	step("runs", func() error { return s.readUnfinishedRuns(ctx) })
	step("runs", func() error { return s.readDefaultBranchFailures(ctx, since) })
	step("re-kicks", func() error {
		_, err := s.follow(ctx)
		return err
	})
	if s.options.Watching || !s.covers(since) {
		step("failed runs", func() error { return s.inspectSince(ctx, lastDay) })
	}
	if s.options.Watching {
		s.api.SpareHalf() // or a busy month would leave the dashboard blind for most of each hour
	}
	// Doubling keeps the work of finding what each stretch needs in proportion to the whole.
	for window := 2 * day; err == nil && !s.covers(since) && !s.cursor.failed; window *= 2 {
		from := latest(since, now.Add(-window))
		step("runs", func() error { return s.listRuns(ctx, since, from) })
		step("failed runs", func() error { return s.inspectSince(ctx, from) })
	}
	if sweepDue {
		step("re-runs", func() error { return s.sweep(ctx, latest(since, now.Add(-rerunWindow))) })
	}
	step("failed runs", func() error { return s.inspectSince(ctx, time.Time{}) })
	if sweepDue || s.cursor.known.IsZero() {
		step("upkeep", func() error { return s.prune(ctx, earliest(since, now.Add(-retention))) })
	}
	step("upkeep", func() error { return s.store.TrimLogs(ctx, s.options.LogLimit) })
	return err
}

// conclude records the sync's end, with everything that the cache lacks.
func (s *session) conclude(ctx context.Context, since time.Time, stopped error) error {
	if stopped != nil {
		s.addGap(gapOf(stopped))
	}
	if !s.covers(since) {
		detail := "the runs are not listed yet"
		if !s.cursor.reached.IsZero() {
			detail = "runs before " + s.cursor.reached.Format(time.RFC3339) + " are not listed yet"
		}
		s.addGap(triage.Gap{Kind: "runs_unlisted", Detail: detail})
	}
	unread, unreadErr := s.store.Uninspected(ctx, s.repo.Key, time.Time{}, "", false)
	if len(unread) > 0 && stopped != nil {
		s.addGap(triage.Gap{Kind: "runs_unread", Detail: count(len(unread), "failed, cancelled or repeated run") + " not read yet"})
	}
	runs, runsErr := s.store.CountRuns(ctx, s.repo.Key, earliest(since, s.now().Add(-retention)))
	issues, issuesErr := s.store.IssueEntries(ctx, s.repo.Key)
	if err := cmp.Or(unreadErr, runsErr, issuesErr, s.addLogGaps(ctx, since, issues), s.addTrustGap(ctx)); err != nil {
		return err
	}
	return s.updateState(ctx, func(state *store.SyncState) {
		state.Syncing, state.Gaps, state.Runs, state.Issues = false, s.gaps, runs, len(issues)
		if !s.cursor.reached.IsZero() || stopped == nil {
			state.Synced = s.now()
		}
	})
}

func (s *session) addLogGaps(ctx context.Context, since time.Time, issues map[int]store.IssueEntry) error {
	var cited []int64
	for _, issue := range issues {
		if issue.Open {
			cited = append(cited, issue.Cited...)
		}
	}
	lacks, err := s.store.Lacks(ctx, s.repo.Key, since, cited)
	for _, l := range lacks {
		reason := l.Reason
		if l.Lack == store.LogCut {
			reason = fmt.Sprintf("the log is past the size limit of %d MB, and only its end was read", logLimit>>20)
		}
		s.addGap(triage.Gap{Kind: string(l.Lack), Final: l.Lack != store.LogFailed, Detail: fmt.Sprintf("%s (%s, latest in run %d)", reason, count(l.Jobs, "job"), l.Run)})
	}
	return err
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func latest(times ...time.Time) time.Time   { return slices.MaxFunc(times, time.Time.Compare) }
func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
