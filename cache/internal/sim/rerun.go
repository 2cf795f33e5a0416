package sim

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// Rerun describes an attempt that re-ran the failed jobs and their dependents.
type Rerun struct {
	By string    // default: the run's actor
	At time.Time // default: a minute after the attempt before
	// Jobs says how jobs end, by name. One that is not listed passes, unless
	// it is Stubborn or comes After one that failed again.
	Jobs []Job
}

// AddRerun adds an attempt that someone else started, and that has ended.
func (s *Server) AddRerun(id int64, again Rerun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mustRun(id).addRerun(again)
}

func (r *run) addRerun(again Rerun) *attempt {
	before := r.latest()
	start := timeOr(again.At, before.end.Add(time.Minute)).Truncate(time.Second)
	a := &attempt{number: before.number + 1, actor: cmp.Or(again.By, r.Actor), start: start, end: start}
	var anyRan, anyFailed bool
	for _, old := range before.jobs {
		listed := slices.IndexFunc(again.Jobs, func(j Job) bool { return cmp.Or(j.Name, "test") == old.Name })
		next := old.Job
		switch dependent := old.After && anyRan; {
		case listed >= 0:
			next = again.Jobs[listed]
			next.After, next.Step = old.After, cmp.Or(next.Step, old.Step)
			if next.Steps == nil {
				next.Steps = old.Steps
			}
		case !old.failed() && !dependent:
			old.copied = true
			a.jobs = append(a.jobs, old)
			continue
		case !old.Stubborn && (!old.After || !anyFailed):
			next = Job{Name: old.Name, Step: old.Step, Steps: old.Steps, Took: old.Took, After: old.After, Log: Log{compose: old.Log.compose}}
		}
		a.schedule(next)
		anyRan, anyFailed = true, anyFailed || next.failed()
	}
	r.attempts = append(r.attempts, a)
	return a
}

// goLive squeezes an attempt into span, so that a person can watch it end.
func (a *attempt) goLive(span time.Duration) {
	begin := a.start.Add(queueTime)
	scale := float64(span-queueTime) / float64(max(a.end.Sub(begin), 1))
	squeeze := func(t time.Time) time.Time { return begin.Add(time.Duration(float64(t.Sub(begin)) * scale)) }
	for i := range a.jobs {
		if j := &a.jobs[i]; !j.copied {
			j.start, j.end = squeeze(j.start), squeeze(j.end)
		}
	}
	a.live, a.end = true, a.start.Add(span)
}

func (s *Server) rerunFailedJobs(c *call) reply {
	r := s.runs.byID[c.number(0)]
	if r == nil {
		return notFound()
	}
	if !s.hasRole(Viewer, "write") {
		return roleTooLow()
	}
	if why := r.whyNoRerun(c.now); why != "" {
		return refusal(http.StatusForbidden, why)
	}
	a := r.addRerun(Rerun{By: Viewer, At: c.now, Jobs: r.OnRerun})
	a.goLive(time.Duration(5+r.ID%4) * time.Second) // from a start rounded down
	return jsonReply(http.StatusCreated, object{})
}

func (r *run) whyNoRerun(now time.Time) string {
	switch p, _ := r.progress(r.latest(), now); {
	case p.conclusion == "":
		return "This workflow is already running"
	case now.Sub(r.At) > 30*24*time.Hour:
		return "Unable to retry this workflow run because it was created over a month ago"
	case r.NoRetry || len(r.attempts) >= maxAttempts || !slices.ContainsFunc(r.latest().jobs, func(j job) bool { return j.failed() }):
		return "This workflow run cannot be retried"
	}
	return ""
}
