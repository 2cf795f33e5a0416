package cache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

type keyedAnalysis struct {
	key      string
	analysis *triage.Analysis
}

// Board returns what the cache knows now. It asks GitHub nothing.
func (c *Cache) Board(ctx context.Context) (*triage.Board, error) {
	if _, err := c.reap(ctx); err != nil {
		return nil, err
	}
	var parts []triage.Part
	var keys []int64
	for _, repo := range c.options.Repos {
		stored, err := c.store.Repo(ctx, repo.Host, repo.Name)
		if err != nil {
			return nil, err
		}
		if stored.Key != 0 && slices.Contains(keys, stored.Key) {
			continue // an old and a new name of one repository
		}
		part := triage.Part{Source: c.source(repo, stored)}
		if stored.Key != 0 {
			if part.Analysis, err = c.analysis(ctx, stored); err != nil {
				return nil, err
			}
		}
		parts, keys = append(parts, part), append(keys, stored.Key)
	}
	journal, err := c.store.Journal(ctx, keys)
	if err != nil {
		return nil, err
	}
	seen, err := c.store.Seen(ctx)
	if err != nil {
		return nil, err
	}
	return triage.NewBoard(parts, c.options.Rules, journal, seen, c.now()), nil
}

func (c *Cache) source(repo Repo, stored store.Repo) triage.Source {
	state := stored.State
	source := triage.Source{
		Repo: stored.Repo, Viewer: stored.Viewer, Rerun: stored.Rerun, Synced: state.Synced, Gaps: state.Gaps, Runs: state.Runs, Issues: state.Issues,
	}
	if slices.ContainsFunc(state.Gaps, func(gap triage.Gap) bool { return gap.Kind == string(github.Login) }) {
		source.Rerun = triage.RerunUnknown // it was learnt of a login that no longer works
	}
	if state.Syncing && !c.someoneSyncs() {
		source.Gaps = append(source.Gaps, triage.Gap{Kind: "interrupted", Detail: "the last sync was interrupted: sync again"})
	}
	if state.Method != "" && state.Method != c.options.Rules.Method() {
		source.Gaps = append(source.Gaps, triage.Gap{Kind: "rules_changed", Detail: "its logs were read by other rules or an older version: sync to read them again"})
	}
	c.troubleMu.Lock()
	defer c.troubleMu.Unlock()
	if gap, ok := c.trouble[repo]; ok {
		source.Gaps = append(source.Gaps, gap)
	}
	return source
}

// syncLock is shared by every sync under way. The system releases it however a process ends.
func (c *Cache) syncLock() *flock.Flock { return flock.New(c.options.Path + ".sync") }

func (c *Cache) someoneSyncs() bool {
	lock := c.syncLock()
	defer lock.Close()
	free, err := lock.TryLock()
	return !free && err == nil
}

// build tells this executable from any other, whose rules may judge the same facts otherwise.
var build = sync.OnceValue(func() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Sprint("process ", os.Getpid())
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})

// analysis returns a repository's analysis from memory, from the database, or
// by making it. Storing it is what lets a large cache open at once.
func (c *Cache) analysis(ctx context.Context, repo store.Repo) (*triage.Analysis, error) {
	c.analysesMu.Lock()
	defer c.analysesMu.Unlock()
	generation, err := c.store.Generation(ctx, repo.Key)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%d %s %x", generation, build(), sha256.Sum256(fmt.Append(nil, c.options.Rules, c.options.Rules.Method())))
	if known := c.analyses[repo.Key]; known.key == key {
		return known.analysis, nil
	}
	encoded, err := c.store.Analysis(ctx, repo.Key, key)
	if err != nil {
		return nil, err
	}
	analysis := new(triage.Analysis)
	if encoded == nil || analysis.UnmarshalBinary(encoded) != nil {
		if analysis, err = c.analyze(ctx, repo, key); err != nil {
			return nil, err
		}
	}
	c.analyses[repo.Key] = keyedAnalysis{key, analysis}
	return analysis, nil
}

func (c *Cache) analyze(ctx context.Context, repo store.Repo, key string) (*triage.Analysis, error) {
	c.loadingRuns.Lock()
	defer c.loadingRuns.Unlock()
	facts, err := c.store.Facts(ctx, repo)
	if err != nil {
		return nil, err
	}
	analysis := triage.Analyze(facts, c.options.Rules)
	if encoded, err := analysis.MarshalBinary(); err == nil {
		_ = c.store.SaveAnalysis(ctx, repo.Key, key, encoded) // a full disk must not keep the board from opening
	}
	return analysis, nil
}

// MarkSeen notes that the person has looked at a row.
func (c *Cache) MarkSeen(ctx context.Context, rowKey string) error {
	return c.store.MarkSeen(ctx, rowKey, c.now())
}
