package cache

import (
	"context"
	"fmt"
	"strings"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const (
	evidenceNotes store.NoteKind[[]string] = "evidence/1"

	evidenceArchiveLimit = 8 << 20 // merely opening a run must stay cheap
)

// RunEvidence returns what a failed run's scorecard.json or safe-output-errors.json
// says, fetched once and then cached, and the run's cached audit findings. A
// file that should be there and cannot be had gets a line that says why.
func (c *Cache) RunEvidence(ctx context.Context, ref triage.RunRef) ([]string, error) {
	return c.evidence(ctx, ref, !c.options.Offline)
}

// CachedEvidence is [Cache.RunEvidence] without asking GitHub.
func (c *Cache) CachedEvidence(ctx context.Context, ref triage.RunRef) ([]string, error) {
	return c.evidence(ctx, ref, false)
}

func (c *Cache) evidence(ctx context.Context, ref triage.RunRef, fetch bool) ([]string, error) {
	_, stored, err := c.find(ctx, ref.Repo)
	if err != nil {
		return nil, err
	}
	run, err := c.store.Run(ctx, stored.Key, ref.ID)
	if err != nil {
		return nil, err
	}
	lines, cached, err := evidenceNotes.Of(ctx, c.store, stored.Key, run.ID)
	if err != nil {
		return nil, err
	}
	if files := run.EvidenceFiles(); !cached && len(files) > 0 {
		if !fetch {
			lines = []string{strings.Join(files, " and ") + " is not in the cache: the dashboard fetches it when the run is opened, unless --offline is set"}
		} else if lines, err = c.fetchEvidence(ctx, ref.Repo, run); err != nil {
			return nil, failing(err, "fetch %s", strings.Join(files, " and "))
		}
	}
	inspection, _, err := auditNotes.Of(ctx, c.store, stored.Key, run.ID)
	for _, finding := range inspection.Findings(&run) {
		lines = append(lines, fmt.Sprintf("audit, %s %s: %s", finding.Severity, finding.Check, finding.Detail))
	}
	return lines, err
}

func (c *Cache) fetchEvidence(ctx context.Context, repo string, run triage.Run) ([]string, error) {
	s, err := c.connect(ctx, repo, forReading, nil)
	if err != nil {
		return nil, err
	}
	d := newDownloader(s)
	artifacts, err := d.artifacts(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	var lines []string
	whole := true
	for _, file := range run.EvidenceFiles() {
		found, faults, err := d.readEvidence(ctx, artifacts, file)
		if err != nil {
			return nil, err
		}
		if len(found)+len(faults) == 0 {
			faults = []string{file + " is in none of the run's artifacts: it was not uploaded, or has expired"}
		}
		lines, whole = append(append(lines, found...), faults...), whole && len(faults) == 0
	}
	if whole || c.settled(run) {
		err = evidenceNotes.Save(ctx, c.store, s.repo.Key, run.ID, run.Attempt, lines)
	}
	return lines, err
}

func (d downloader) readEvidence(ctx context.Context, artifacts []github.Artifact, file string) (lines, faults []string, err error) {
	for _, artifact := range artifacts {
		if !triage.MayHold(artifact.Name, file) {
			continue
		}
		if artifact.Size > evidenceArchiveLimit {
			faults = append(faults, fmt.Sprintf("artifact %q was not searched for %s: it is larger than %d MB", artifact.Name, file, evidenceArchiveLimit>>20))
			continue
		}
		fault, err := d.read(ctx, artifact, func(archive []byte) error {
			found, err := triage.ReadEvidence(archive, file)
			lines = append(lines, found...)
			return err
		})
		if err != nil {
			return nil, nil, err
		}
		if fault != "" {
			faults = append(faults, file+" could not be read: "+fault)
		}
	}
	return lines, faults, nil
}
