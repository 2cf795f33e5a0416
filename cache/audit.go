package cache

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const auditNotes store.NoteKind[triage.Inspection] = "audit/1"

// Audit reports on the agent runs of the last since. Unless the cache is offline,
// it first reads the artifacts that it has not read before. An error may come
// with a report, as with [Cache.Health].
func (c *Cache) Audit(ctx context.Context, repo string, since time.Duration, progress func(Progress)) (triage.Audit, error) {
	now := c.now().Truncate(time.Second)
	from := now.Add(-since)
	a := auditor{unsettled: map[int64]triage.Inspection{}}
	fetched := c.fetchRuns(ctx, repo, from, progress, func(s *session) error {
		a.downloader = newDownloader(s)
		return a.readRuns(ctx, from)
	})
	w, err := c.window(ctx, repo, from, from, now, fetched)
	if err != nil {
		return triage.Audit{}, err
	}
	maps.Copy(w.Inspections, a.unsettled)
	return w.Audit(), fetched.stopped
}

type auditor struct {
	downloader

	unsettledMu sync.Mutex
	unsettled   map[int64]triage.Inspection // reported but not stored, since another try may read more
}

func (a *auditor) readRuns(ctx context.Context, from time.Time) error {
	runs, err := a.store.Runs(ctx, a.repo.Key, from)
	if err != nil {
		return err
	}
	done, err := auditNotes.Since(ctx, a.store, a.repo.Key, from)
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run triage.Run) bool {
		_, read := done[run.ID]
		return read || run.Gone || !run.Completed() || !run.JobsUnread() && !run.Agentic()
	})
	slices.Reverse(runs)
	return each(ctx, a.session, "audited runs", runs, a.readRun)
}

func (a *auditor) readRun(ctx context.Context, run triage.Run) error {
	run, err := a.readJobs(ctx, run)
	undiagnosed := func(job triage.Job) bool { return job.Failed() && job.Diagnosis == nil }
	if err == nil && run.Agentic() && slices.ContainsFunc(run.Jobs, undiagnosed) {
		err = a.inspect(ctx, run.ID) // a rate limit shows in the failed job's log
	}
	if err != nil || run.Gone || !run.RanAgent() {
		return err
	}
	inspection, err := a.readArtifacts(ctx, run.ID)
	if err == nil && (len(inspection.Logs.Missing()) == 0 || a.settled(run)) {
		return auditNotes.Save(ctx, a.store, a.repo.Key, run.ID, run.Attempt, inspection)
	}
	a.unsettledMu.Lock()
	defer a.unsettledMu.Unlock()
	a.unsettled[run.ID] = inspection
	return failing(err, "read the artifacts of run %d", run.ID)
}

// readArtifacts returns an error only where another try might read more.
func (a *auditor) readArtifacts(ctx context.Context, run int64) (inspection triage.Inspection, err error) {
	artifacts, err := a.artifacts(ctx, run)
	if err != nil {
		return triage.Inspection{Faults: []string{"its artifacts could not be listed: " + triage.CleanLine(err.Error())}}, err
	}
	artifacts = slices.DeleteFunc(artifacts, func(artifact github.Artifact) bool { return !inspection.Wants(artifact.Name) })
	if len(artifacts) == 0 {
		inspection.Faults = []string{"it has no agent artifact: none was uploaded, or it has expired"}
	}
	for _, artifact := range artifacts {
		fault, err := a.read(ctx, artifact, inspection.Read)
		if fault != "" {
			inspection.Faults = append(inspection.Faults, fault)
		}
		if err != nil {
			return inspection, err
		}
	}
	return inspection, nil
}
