package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/term"

	"github.com/gh-oncall/gh-oncall/cache"
	"github.com/gh-oncall/gh-oncall/triage"
)

// app is one run of the program: its streams, its flags, and what it has opened.
type app struct {
	term     term.Term
	in       *os.File
	out, err io.Writer

	repos              []string
	dbPath, configPath string
	demo               bool
	offline, readOnly  bool
	json               bool
	jq                 string
	dryRun, yes        bool

	watching bool // the dashboard is open, and syncs again and again
	several  bool // repositories are in use
	config   *config
	cache    *cache.Cache

	progressMu   sync.Mutex
	progressLine string // on the terminal now
	pausedUntil  time.Time
}

var errNoLogin = errors.New("not logged in: run `gh auth login`, or set GH_TOKEN; `--demo` needs neither")

// open opens the cache for the chosen repositories, once.
func (a *app) open(ctx context.Context) (*cache.Cache, error) {
	if a.cache != nil {
		return a.cache, nil
	}
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	var repos []cache.Repo
	if !a.demo {
		if repos, err = a.chosenRepos(settings); err != nil {
			return nil, err
		}
	}
	return a.openWith(ctx, settings, repos)
}

func (a *app) openWith(ctx context.Context, settings *config, repos []cache.Repo) (*cache.Cache, error) {
	path, err := a.databasePath()
	if err != nil {
		return nil, err
	}
	saveMemory()
	a.several = len(repos) > 1
	a.cache, err = cache.Open(ctx, cache.Options{
		Path: path, Repos: repos, Rules: settings.rules, LogLimit: int64(settings.logCacheMB) << 20,
		Demo: a.demo, Offline: a.offline, ReadOnly: a.readOnly, Watching: a.watching,
	})
	if err == nil && a.cache.SetAside() != "" {
		a.warn("the cache was damaged, and is set aside as %s; a new one holds what could be read of your journal", a.cache.SetAside())
	}
	return a.cache, err
}

// saveMemory trades a little time for a smaller heap, which a large analysis or SARIF file would otherwise double.
func saveMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

// openOne opens the cache for a command that takes one repository, and returns its name.
func (a *app) openOne(ctx context.Context) (*cache.Cache, string, error) {
	c, err := a.open(ctx)
	if err != nil {
		return nil, "", err
	}
	board, err := c.Board(ctx)
	if err != nil {
		return nil, "", err
	}
	if len(board.Sources) != 1 {
		return nil, "", fmt.Errorf("this command takes one repository, and %d are chosen: name one with --repo", len(board.Sources))
	}
	return c, board.Sources[0].Repo.Name, nil
}

// chosenRepos takes the repositories from the flags, else GH_REPO, else the config, else the checkout.
func (a *app) chosenRepos(settings *config) ([]cache.Repo, error) {
	names := a.repos
	if len(names) == 0 && os.Getenv("GH_REPO") == "" {
		names = settings.repos
	}
	if len(names) == 0 {
		current, err := repository.Current()
		switch {
		case err == nil:
			names = []string{current.Host + "/" + current.Owner + "/" + current.Name}
		case os.Getenv("GH_REPO") != "":
			return nil, fmt.Errorf("GH_REPO: %w", err)
		case len(auth.KnownHosts()) == 0:
			return nil, errNoLogin
		default:
			return nil, fmt.Errorf("no repository: run this in a checkout of one, name it with --repo OWNER/NAME, or try --demo (%s)", triage.CleanLine(err.Error()))
		}
	}
	var repos []cache.Repo
	for _, name := range names {
		repo, err := parseRepo(name)
		if err != nil {
			return nil, err
		}
		switch i := slices.IndexFunc(repos, func(other cache.Repo) bool { return strings.EqualFold(other.Name, repo.Name) }); {
		case i < 0:
			repos = append(repos, repo)
		case repos[i].Host != repo.Host:
			return nil, fmt.Errorf("%s is named on two hosts: watch one of them at a time", repo.Name)
		}
	}
	return repos, nil
}

func parseRepo(name string) (cache.Repo, error) {
	parsed, err := repository.Parse(strings.TrimSuffix(strings.TrimSpace(name), "/"))
	repo := cache.Repo{Host: strings.ToLower(parsed.Host), Name: parsed.Owner + "/" + strings.TrimSuffix(parsed.Name, ".git")}
	if err != nil || strings.ContainsAny(repo.Name, " ?#%\\") || triage.CleanLine(repo.Name) != repo.Name {
		return repo, fmt.Errorf("%q is no repository: write it as OWNER/NAME, HOST/OWNER/NAME or its URL", name)
	}
	return repo, nil
}

func (a *app) databasePath() (string, error) {
	if a.dbPath != "" {
		return filepath.Abs(a.dbPath)
	}
	folder, err := userFolder("XDG_STATE_HOME", "LocalAppData", filepath.Join(".local", "state"))
	if a.demo {
		return filepath.Join(folder, "demo.db"), err
	}
	return filepath.Join(folder, "oncall.db"), err
}

// userFolder follows gh, which uses the XDG folders on macOS too.
func userFolder(variable, windowsVariable, underHome string) (string, error) {
	base := os.Getenv(variable)
	if runtime.GOOS == "windows" {
		base = cmp.Or(base, os.Getenv(windowsVariable))
	}
	if base == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w: set %s", err, variable)
		}
		base = filepath.Join(home, underHome)
	}
	return filepath.Abs(filepath.Join(base, "gh-oncall"))
}

// board reads the cache for a command, and warns of what it lacks.
func (a *app) board(ctx context.Context) (*triage.Board, error) {
	board, err := a.quietBoard(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(board.Sources, func(s triage.Source) bool { return !s.Synced.IsZero() }) {
		names := mapped(board.Sources, func(s triage.Source) string { return s.Repo.Name })
		return nil, fmt.Errorf("the cache of %s was never synced: run `gh-oncall sync` first", strings.Join(names, ", "))
	}
	for _, source := range board.Sources {
		if lack := shortfall(source, board.Now); lack != "" {
			a.warn("the cache of %s %s", source.Repo.Name, lack)
		}
	}
	return board, nil
}

// shortfall says in one line how a repository's cache is stale or partial, or returns "".
func shortfall(source triage.Source, now time.Time) string {
	var faults []string
	switch {
	case source.Synced.IsZero():
		faults = append(faults, "was never synced, so nothing of it is shown: run `gh-oncall sync`")
	case source.Stale(now):
		faults = append(faults, fmt.Sprintf("is stale, last synced %s ago: run `gh-oncall sync`", age(now, source.Synced)))
	}
	gaps := source.Gaps
	switch fillable := slices.IndexFunc(gaps, func(gap triage.Gap) bool { return !gap.Final }); {
	case len(gaps) == 1:
		faults = append(faults, "is partial: "+gaps[0].Detail)
	case fillable >= 0:
		faults = append(faults, fmt.Sprintf("is partial: %s (`gh-oncall doctor` lists all %d gaps)", gaps[fillable].Detail, len(gaps)))
	case len(gaps) > 1:
		faults = append(faults, fmt.Sprintf("is partial: `gh-oncall doctor` lists %d gaps", len(gaps)))
	}
	return strings.Join(faults, "; it ")
}

// quietBoard reads the cache as it is, but fills the demo's on first use.
func (a *app) quietBoard(ctx context.Context) (*triage.Board, error) {
	c, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	board, err := c.Board(ctx)
	if err != nil || !a.demo || a.offline || !board.Sources[0].Stale(board.Now) && !board.Sources[0].Retryable() {
		return board, err
	}
	if _, err := c.Sync(ctx, 0, a.progress); err != nil {
		return nil, err
	}
	return c.Board(ctx)
}
