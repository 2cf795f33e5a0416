package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

// Progress says how far some long work has come.
type Progress struct {
	Repo        string
	Phase       string
	Done, Total int       // Total is 0 when it is not known
	Stored      bool      // new facts are worth a fresh Board
	Until       time.Time // a rate limit holds the work up until then
}

// A purpose says how a session meets GitHub's limits.
type purpose int

const (
	forReading  purpose = iota // waits out short rate limits, and leaves the reserve alone
	forPlanning                // the same, but may use the reserve, since it serves a write
	forSending                 // uses the reserve, and leaves pauses to the outbox
)

// A session is one piece of work with one repository on GitHub.
type session struct {
	*Cache
	repo     store.Repo
	api      *github.Client
	access   github.Access
	progress func(Progress)
	purpose  purpose
	cursor   runCursor

	lookingUp sync.Mutex

	mu        sync.Mutex
	gaps      []triage.Gap
	failures  map[string]int // by phase: items that could not be read
	silences  int            // requests in a row that got no answer
	fresh     map[int64]bool // runs that this session has read
	inspected map[int64]bool // runs that it has inspected, or tried to
	pullsRead map[int]bool
}

// connect starts a session: it learns the repository's present name and who is logged in.
func (c *Cache) connect(ctx context.Context, name string, use purpose, progress func(Progress)) (*session, error) {
	repo, stored, err := c.find(ctx, name)
	if err != nil {
		return nil, err
	}
	host, err := c.host(repo.Host)
	if err != nil {
		return nil, err
	}
	s := &session{
		Cache: c, repo: stored, purpose: use, progress: progress,
		failures: map[string]int{}, fresh: map[int64]bool{}, inspected: map[int64]bool{}, pullsRead: map[int]bool{},
	}
	policy := github.Policy{Reserve: use != forReading}
	if use != forSending {
		policy.OnPause = func(until time.Time) { s.report(Progress{Phase: "rate limit", Until: until}) }
	}
	s.api = host.Client(repo.Name, policy)
	if s.access, err = s.api.Identify(ctx); err != nil {
		if NeedsLogin(err) {
			c.forgetHost(repo.Host)
		}
		return s, err
	}
	stored.Repo, stored.Rerun = s.access.Repo, s.access.Rerun
	viewer, err := s.api.Viewer(ctx)
	if err == nil {
		stored.Viewer = viewer
	} else if s.stops(err) {
		return s, err
	}
	if s.repo, err = c.store.SaveRepo(ctx, repo.Host, repo.Name, stored); err != nil {
		return s, err
	}
	if viewer != "" && s.access.Triage {
		err = c.store.SavePerson(ctx, s.repo.Key, viewer, store.Person{Triager: true, Known: true, Checked: c.now()})
	}
	return s, err
}

func (s *session) report(p Progress) {
	if s.progress != nil {
		p.Repo = s.repo.Name
		s.progress(p)
	}
}

// stops reports whether an error would hit every further request too.
func (s *session) stops(err error) bool {
	kind := github.KindOf(err)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.silences++; kind != github.Network {
		s.silences = 0
	}
	switch kind {
	case "":
		return err != nil // the database, or a cancellation
	case github.Login, github.SSO, github.RateLimited, github.Reserve:
		return true
	}
	return s.silences > github.InFlight
}

// tolerate turns one item's failure into a gap, and returns only an error that stops the session.
func (s *session) tolerate(phase string, err error) error {
	if s.stops(err) || err == nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	gap := gapOf(err)
	if s.failures[phase]++; s.failures[phase] > 1 {
		gap.Detail += fmt.Sprintf(" (and %d more failed)", s.failures[phase]-1)
	}
	gap.Kind = phase
	s.gaps = append(slices.DeleteFunc(s.gaps, func(old triage.Gap) bool { return old.Kind == phase && !old.Final }), gap)
	return nil
}

func (s *session) addGap(gap triage.Gap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.gaps, gap) {
		s.gaps = append(s.gaps, gap)
	}
}

func gapOf(err error) triage.Gap {
	gap := triage.Gap{Kind: "error", Detail: triage.CleanLine(err.Error())}
	if failure, ok := errors.AsType[*github.Error](err); ok {
		if !failure.RetryAt.IsZero() {
			gap.Detail = failure.Error() // which request met the limit is of no interest
		}
		gap.Kind, gap.Resume = string(failure.Kind), failure.RetryAt.UTC().Truncate(time.Second)
	} else if errors.Is(err, context.Canceled) {
		gap = triage.Gap{Kind: "interrupted", Detail: "the last sync was stopped: sync again"}
	}
	return gap
}

// each works on the items several at a time, in about their order. One that
// fails becomes a gap named after the phase.
func each[T any](ctx context.Context, s *session, phase string, items []T, work func(context.Context, T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(github.InFlight)
	var mu sync.Mutex
	done := 0
	for _, item := range items {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			err := s.tolerate(phase, work(groupCtx, item))
			mu.Lock()
			defer mu.Unlock()
			done++
			s.report(Progress{Phase: phase, Done: done, Total: len(items), Stored: done == len(items) || done%50 == 0})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// updateState changes the stored sync state, and the session's copy with it.
func (s *session) updateState(ctx context.Context, change func(*store.SyncState)) error {
	state, err := s.store.UpdateState(ctx, s.repo.Key, change)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.repo.State = state
	}
	return err
}

func (s *session) state() store.SyncState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.repo.State
}

// failing names what an error was about.
func failing(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}
