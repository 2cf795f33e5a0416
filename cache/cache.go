// Package cache is the local mirror of GitHub: a sync brings facts in, and the
// outbox sends actions out. It must never send a write twice, and never hide
// what it lacks.
package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

// Repo names a repository.
type Repo struct {
	Host string
	Name string // owner/name
}

// Options says what a cache mirrors, and where.
type Options struct {
	Path     string
	Repos    []Repo
	Rules    triage.Rules
	Demo     bool             // mirror a simulated repository instead of Repos
	Offline  bool             // ask GitHub nothing
	ReadOnly bool             // write nothing to GitHub
	Watching bool             // syncs follow one another, so the past may use only half the quota
	LogLimit int64            // bytes of compressed logs to keep; 0 for 512 MB
	Now      func() time.Time // nil for the real clock
}

// wiring is what the demo and the tests put in place of the real world.
type wiring struct {
	token     string
	transport http.RoundTripper
	sleep     func(context.Context, time.Duration) error
	stall     time.Duration
	logEnd    int // bytes kept of one log
}

// Cache is a mirror of some repositories. It is safe for concurrent use, and
// several processes may share its file.
type Cache struct {
	options Options
	wiring
	store *store.Store
	owner owner

	hostsMu sync.Mutex
	hosts   map[string]*github.Host

	analysesMu sync.Mutex
	analyses   map[int64]keyedAnalysis

	troubleMu sync.Mutex
	trouble   map[Repo]triage.Gap // of repositories that have no stored row to hold it

	loadingRuns sync.Mutex // so that all runs are never in memory twice
	sending     sync.Mutex
}

// Open opens the cache without asking GitHub anything.
func Open(ctx context.Context, options Options) (*Cache, error) {
	return open(ctx, options, wiring{sleep: sleep})
}

func open(ctx context.Context, options Options, wired wiring) (*Cache, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.LogLimit, wired.logEnd = cmp.Or(options.LogLimit, 512<<20), cmp.Or(wired.logEnd, logLimit)
	db, err := store.Open(ctx, options.Path)
	if err != nil {
		return nil, err
	}
	c := &Cache{
		options: options, wiring: wired, store: db, owner: owner{folder: options.Path + ".owners"},
		hosts: map[string]*github.Host{}, analyses: map[int64]keyedAnalysis{}, trouble: map[Repo]triage.Gap{},
	}
	if err := c.enterDemo(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return c, nil
}

// Close closes the cache. What is still queued stays for the next process to adopt.
func (c *Cache) Close() error { return errors.Join(c.store.Close(), c.owner.leave()) }

// SetAside returns where a damaged database was moved on opening, or "".
func (c *Cache) SetAside() string { return c.store.SetAside }

// NeedsLogin reports whether an error means that the person has to log in.
func NeedsLogin(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(joined.Unwrap(), NeedsLogin)
	}
	return github.KindOf(err) == github.Login
}

var (
	errOffline  = errors.New("--offline is set, so GitHub is not contacted")
	errReadOnly = errors.New("--read-only is set, so nothing is written to GitHub")
)

// Writable returns why nothing can be written to GitHub, or nil.
func (c *Cache) Writable() error {
	if c.options.ReadOnly {
		return errReadOnly
	}
	var err error
	for _, repo := range c.options.Repos {
		if _, err = c.host(repo.Host); err == nil {
			break
		}
	}
	return err
}

// host connects on first use, since finding the token can mean running gh.
func (c *Cache) host(name string) (*github.Host, error) {
	if c.options.Offline {
		return nil, errOffline
	}
	c.hostsMu.Lock()
	defer c.hostsMu.Unlock()
	if c.hosts[name] == nil {
		host, err := github.Connect(github.Options{
			Host: name, Token: c.token, Transport: c.transport, Memo: c.store, Now: c.now, Sleep: c.sleep, Stall: c.stall,
		})
		if err != nil {
			return nil, err
		}
		c.hosts[name] = host
	}
	return c.hosts[name], nil
}

// forgetHost makes the next request look for the token again, which a new login may have replaced.
func (c *Cache) forgetHost(name string) {
	c.hostsMu.Lock()
	defer c.hostsMu.Unlock()
	delete(c.hosts, name)
}

// find returns one of the cache's repositories by the name that it was given or has now.
func (c *Cache) find(ctx context.Context, name string) (Repo, store.Repo, error) {
	for _, repo := range c.options.Repos {
		stored, err := c.store.Repo(ctx, repo.Host, repo.Name)
		if err != nil || strings.EqualFold(repo.Name, name) || strings.EqualFold(stored.Name, name) {
			return repo, stored, err
		}
	}
	return Repo{}, store.Repo{}, fmt.Errorf("%s is not among the repositories in use: add it with --repo", name)
}

func (c *Cache) now() time.Time { return c.options.Now().UTC().Truncate(time.Millisecond) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

const day = 24 * time.Hour
