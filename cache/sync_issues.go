package cache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const (
	issueOverlap = 5 * time.Minute // an update can show up in the list late
	trustFor     = day
	citedLimit   = 200 // runs per issue, the last cited
)

// An issueWalk goes through lists of issues and reads the threads of tracked ones that changed.
type issueWalk struct {
	*session
	stored map[int]store.IssueEntry
	listed map[int]bool
	reread bool // every thread, since the rules that read them have changed
}

// syncIssues brings in every open tracked issue, and the closed ones of the last 90 days.
func (s *session) syncIssues(ctx context.Context, sweep bool) error {
	stored, err := s.store.IssueEntries(ctx, s.repo.Key)
	if err != nil {
		return err
	}
	rules, state := s.options.Rules, s.state()
	tracking := versionOf(rules.NeedsHuman, rules.Tracked, rules.Markers, rules.TrustedBots)
	w := issueWalk{session: s, stored: stored, listed: map[int]bool{}, reread: state.Tracking != tracking}
	first := w.reread || state.IssuesTo.IsZero()
	until := state.IssuesTo.Add(-issueOverlap)
	if first {
		until = s.now().Add(-retention)
	}

	top, next, err := s.api.Issues(ctx, "all", "")
	if github.KindOf(err) == github.Gone {
		return nil // the repository has issues switched off
	}
	if err == nil {
		err = w.read(ctx, top)
	}
	if err == nil && next != "" && first {
		err = w.walk(ctx, "open", "", time.Time{})
	}
	if err == nil && next != "" && len(top) > 0 && !top[len(top)-1].Updated.Before(until) {
		err = w.walk(ctx, "all", next, until)
	}
	if err != nil {
		return failing(err, "list the issues")
	}
	if err := w.recheck(ctx, sweep, versionOf(top) != state.IssuesTop); err != nil {
		return err
	}
	return s.updateState(ctx, func(state *store.SyncState) {
		state.Tracking, state.IssuesTop, state.IssuesTo = tracking, versionOf(top), until.Add(issueOverlap)
		for _, issue := range top {
			state.IssuesTo = latest(state.IssuesTo, earliest(issue.Updated, s.now()))
		}
	})
}

func versionOf(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, parts...)))
}

func (w *issueWalk) walk(ctx context.Context, state, cursor string, until time.Time) error {
	for {
		issues, next, err := w.api.Issues(ctx, state, cursor)
		if err == nil {
			err = w.read(ctx, issues)
		}
		if err != nil || next == "" || next == cursor || len(issues) == 0 || issues[len(issues)-1].Updated.Before(until) {
			return err
		}
		cursor = next
	}
}

func (w *issueWalk) read(ctx context.Context, issues []github.Listed) error {
	var changed []github.Listed
	for _, issue := range issues {
		// Once stored it stays tracked, so that a decision is still read back after its label has gone.
		entry, tracked := w.stored[issue.Number]
		if !tracked && (issue.Open || w.now().Sub(issue.Updated) < retention) {
			tracked = w.options.Rules.Tracks(issue.Title, issue.Posts[0].Body, issue.Labels)
		}
		if tracked && !issue.Pull && !w.listed[issue.Number] && (w.reread || entry.Version != versionOf(issue)) {
			changed = append(changed, issue)
		}
		w.listed[issue.Number] = true
	}
	return each(ctx, w.session, "threads", changed, func(ctx context.Context, issue github.Listed) error {
		_, err := w.readThread(ctx, issue)
		return err
	})
}

// recheck reads by number what no list shows: an issue that was deleted or
// transferred and, on a sweep, a comment that was edited or deleted.
func (w *issueWalk) recheck(ctx context.Context, sweep, listChanged bool) error {
	numbers := slices.DeleteFunc(slices.Sorted(maps.Keys(w.stored)), func(number int) bool {
		entry, unlisted := w.stored[number], !w.listed[number]
		due := sweep && entry.Open || unlisted && (entry.Version == "" || entry.Open && listChanged)
		return !due
	})
	err := each(ctx, w.session, "threads", numbers, func(ctx context.Context, number int) error {
		issue, err := w.api.Issue(ctx, number)
		switch {
		case github.Absent(err):
			w.addGap(triage.Gap{Kind: "issue_gone", Final: true, Detail: fmt.Sprintf("#%d was deleted or transferred, and has left the cache", number)})
			return w.store.DeleteIssue(ctx, w.repo.Key, number)
		case err == nil && (sweep || w.stored[number].Version != versionOf(issue)):
			_, err = w.readThread(ctx, issue)
			return err
		}
		return failing(err, "read #%d", number)
	})
	if err != nil || !sweep {
		return err
	}
	people, err := w.store.People(ctx, w.repo.Key)
	if err != nil {
		return err
	}
	return w.tolerate("permissions", w.lookUp(ctx, slices.Sorted(maps.Keys(people))))
}

// readIssue reads one issue afresh with its thread, and stores it.
func (s *session) readIssue(ctx context.Context, number int) (triage.Issue, error) {
	issue, err := s.api.Issue(ctx, number)
	if err != nil {
		return triage.Issue{}, failing(err, "read #%d", number)
	}
	if issue.Pull {
		return triage.Issue{}, &github.Error{Kind: github.Rejected, Message: fmt.Sprintf("#%d is a pull request, not an issue", number)}
	}
	return s.readThread(ctx, issue)
}

// readThread reads and stores an issue's comments and events. If that fails, the
// issue is still stored with what is known of them, and marked to be read again.
func (s *session) readThread(ctx context.Context, listed github.Listed) (triage.Issue, error) {
	issue, version := listed.Issue, versionOf(listed)
	comments, events, readErr := s.threadOf(ctx, listed)
	if readErr != nil {
		known, err := s.store.Issue(ctx, s.repo.Key, issue.Number)
		if err != nil {
			return issue, err
		}
		if version = ""; comments == nil && known.Number != 0 {
			comments = known.Posts[1:]
		}
		events = known.Events
	}
	issue.Posts, issue.Events = append(issue.Posts[:1:1], comments...), events
	if readErr == nil {
		if readErr = s.lookUp(ctx, peopleOf(issue)); readErr != nil {
			version = ""
		}
	}
	triagers, err := s.store.Triagers(ctx, s.repo.Key)
	if err == nil {
		cited := s.options.Rules.CitedRuns(s.repo.Repo, issue, triagers)
		err = s.store.SaveIssue(ctx, s.repo.Key, issue, version, cited[max(0, len(cited)-citedLimit):])
	}
	if err != nil {
		return issue, err
	}
	return issue, failing(readErr, "read the thread of #%d", issue.Number)
}

func (s *session) threadOf(ctx context.Context, issue github.Listed) (comments []triage.Post, events []triage.IssueEvent, err error) {
	// The count can lag behind a comment that was just posted, and finding that one is what keeps it from being posted twice.
	if issue.Comments > 0 || s.purpose != forReading {
		if comments, err = s.api.Comments(ctx, issue.Number); err != nil {
			return nil, nil, err
		}
	}
	events, err = s.api.Events(ctx, issue.Number)
	return comments, events, err
}

// peopleOf returns whose permission matters on an issue: those who wrote there, or gave a verdict.
func peopleOf(issue triage.Issue) []string {
	people := map[string]bool{}
	for _, post := range issue.Posts {
		people[strings.ToLower(post.Author)] = !post.Bot
	}
	for _, event := range issue.Events {
		if strings.HasPrefix(strings.ToLower(event.Label), "triage:") {
			people[strings.ToLower(event.Actor)] = !event.Bot
		}
	}
	maps.DeleteFunc(people, func(login string, person bool) bool { return login == "" || !person })
	return slices.Sorted(maps.Keys(people))
}

// lookUp finds out who has triage permission, unless that was done lately.
func (s *session) lookUp(ctx context.Context, logins []string) error {
	s.lookingUp.Lock() // one at a time, since threads share their authors
	defer s.lookingUp.Unlock()
	people, err := s.store.People(ctx, s.repo.Key)
	if err != nil {
		return err
	}
	for _, login := range logins {
		known := people[login]
		if age := s.now().Sub(known.Checked); age < sweepEvery || known.Known && age < trustFor {
			continue
		}
		triager, err := s.api.CanTriage(ctx, login)
		if kind := github.KindOf(err); err != nil && kind != github.Permission && kind != github.Rejected {
			return failing(err, "look up the permission of %s", login)
		}
		if err := s.store.SavePerson(ctx, s.repo.Key, login, store.Person{Triager: triager, Known: err == nil, Checked: s.now()}); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addTrustGap(ctx context.Context) error {
	people, err := s.store.People(ctx, s.repo.Key)
	maps.DeleteFunc(people, func(_ string, person store.Person) bool { return person.Known })
	if len(people) > 0 {
		s.addGap(triage.Gap{Kind: "trust", Final: true, Detail: fmt.Sprintf(
			"GitHub would not tell the permission of %s, so their decisions count as unverified: looking it up takes write access", count(len(people), "commenter"))})
	}
	return err
}

// ReadIssue reads one issue afresh and tracks it from then on.
func (c *Cache) ReadIssue(ctx context.Context, repo string, number int) error {
	s, err := c.connect(ctx, repo, forPlanning, nil)
	if err == nil {
		_, err = s.readIssue(ctx, number)
	}
	return err
}
