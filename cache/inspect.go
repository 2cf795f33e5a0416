package cache

import (
	"context"
	"slices"
	"time"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/triage"
)

func needsInspection(run triage.Run) bool {
	return !run.Gone && (run.Failed() || run.Conclusion == "cancelled" || run.Attempt > 1)
}

// inspectSince reads the failures of the stored runs since a time, and the passes that followed them.
func (s *session) inspectSince(ctx context.Context, since time.Time) error {
	ids, err := s.store.Uninspected(ctx, s.repo.Key, since, s.repo.DefaultBranch, false)
	if err != nil {
		return err
	}
	// One try per sync is enough for a run that fails.
	s.mu.Lock()
	ids = slices.DeleteFunc(ids, func(id int64) bool { return s.inspected[id] })
	s.mu.Unlock()
	if err := each(ctx, s, "failed runs", ids, s.inspect); err != nil {
		return err
	}
	return s.readWitnesses(ctx, since)
}

// inspect reads a stored run's jobs, diagnoses those that failed, and reads its pull request's files.
func (s *session) inspect(ctx context.Context, id int64) error {
	s.mu.Lock()
	s.inspected[id] = true
	s.mu.Unlock()
	run, err := s.store.Run(ctx, s.repo.Key, id)
	if err == nil {
		run, err = s.readJobs(ctx, run)
	}
	if err != nil || run.Gone {
		return err
	}
	retry, err := s.store.JobsToRetry(ctx, s.repo.Key, id)
	if err != nil {
		return err
	}
	for _, job := range run.Jobs {
		if (job.Failed() || job.Conclusion == "cancelled") && (job.Diagnosis == nil || slices.Contains(retry, job.ID)) {
			if err := s.diagnose(ctx, id, job); err != nil {
				return failing(err, "read job %d of run %d", job.ID, id)
			}
		}
	}
	if run.ForPull() && slices.ContainsFunc(run.Jobs, func(job triage.Job) bool { return job.Failed() }) {
		if err := s.readPullFiles(ctx, run); err != nil {
			return failing(err, "read the pull request of run %d", id)
		}
	}
	if retry, err = s.store.JobsToRetry(ctx, s.repo.Key, id); err != nil || len(retry) > 0 {
		return err
	}
	return s.store.MarkInspected(ctx, s.repo.Key, id, run.JobsRead)
}

// readJobs stores the jobs of a run's finished attempts that are not stored yet, and returns the run with all of them.
func (s *session) readJobs(ctx context.Context, run triage.Run) (triage.Run, error) {
	finished := run.Attempt
	if !run.Completed() {
		finished--
	}
	for attempt := run.JobsRead + 1; attempt <= finished && !run.Gone; attempt++ {
		jobs, err := s.api.Jobs(ctx, run.ID, attempt)
		if github.Absent(err) {
			// Either the whole run was deleted, or only this attempt is missing.
			if now, err := s.readRun(ctx, run.ID); err != nil || now.Gone {
				return now, err
			}
			if attempt < run.Attempt {
				err = nil
			}
		}
		if err == nil {
			jobs = slices.DeleteFunc(jobs, func(job triage.Job) bool { return carriedOver(run, job) })
			err = s.store.SaveJobs(ctx, s.repo.Key, run.ID, attempt, jobs)
		}
		if err == nil {
			run, err = s.store.Run(ctx, s.repo.Key, run.ID)
		}
		if err != nil {
			return run, failing(err, "read the jobs of run %d", run.ID)
		}
	}
	return run, nil
}

// carriedOver reports whether a job is only a copy from an earlier attempt. A
// copy has a new id and keeps its old times.
func carriedOver(run triage.Run, job triage.Job) bool {
	return slices.ContainsFunc(run.Jobs, func(earlier triage.Job) bool {
		if earlier.Name != job.Name || earlier.Attempt >= job.Attempt || earlier.Conclusion != job.Conclusion {
			return false
		}
		if job.Attempt == run.Attempt {
			return job.Started.Before(run.Started)
		}
		return !job.Started.After(earlier.Started)
	})
}

func (s *session) readPullState(ctx context.Context, run triage.Run) (triage.Pull, error) {
	pull, err := s.api.PullOf(ctx, run)
	if github.KindOf(err) == github.Permission {
		return triage.Pull{}, nil // a token may lack pull requests altogether; verdicts say what that leaves open
	}
	if err != nil || pull.Number == 0 {
		return pull, err
	}
	return pull, s.store.SavePull(ctx, s.repo.Key, run.ID, pull)
}

func (s *session) readPullFiles(ctx context.Context, run triage.Run) error {
	pull := triage.Pull{Number: run.Pull, Open: true, Base: run.Base} // a run names only open ones
	known, err := s.store.Pull(ctx, s.repo.Key, run.Pull)
	if known != nil {
		pull = *known
	} else if err == nil && run.Pull == 0 {
		pull, err = s.readPullState(ctx, run)
	}
	if err != nil || pull.Number == 0 {
		return err
	}
	s.mu.Lock()
	read := s.pullsRead[pull.Number]
	s.pullsRead[pull.Number] = true
	s.mu.Unlock()
	if read {
		return nil
	}
	if pull.Files, err = s.api.PullFiles(ctx, pull.Number); github.Absent(err) || github.KindOf(err) == github.Permission {
		return nil
	}
	if err != nil {
		return err
	}
	return s.store.SavePull(ctx, s.repo.Key, run.ID, pull)
}
