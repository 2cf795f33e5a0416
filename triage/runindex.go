package triage

import (
	"cmp"
	"slices"
	"time"
)

// A lane is one workflow on one branch. Runs of a pull request never share the
// lane of a branch, even when a fork's branch is called main.
type lane struct {
	workflow     int64
	fork, branch string
	pull         bool
}

func laneOf(run *Run) lane { return lane{run.WorkflowID, run.Fork, run.Branch, run.ForPull()} }

type commitKey struct {
	workflow   int64
	event, sha string
}

// runIndex answers what else ran beside a run. Every list is oldest first.
type runIndex struct {
	repo      Repo
	byID      map[int64]*Run
	lanes     map[lane][]*Run
	read      map[lane][]*Run      // those whose jobs are known
	commits   map[commitKey][]*Run // likewise
	workflows map[int64][]*Run
	perDay    map[int64]map[int64]int // workflow, then day: runs that passed or failed
	newest    time.Time
}

func indexRuns(repo Repo, runs []Run) *runIndex {
	x := &runIndex{
		repo: repo, byID: make(map[int64]*Run, len(runs)), lanes: map[lane][]*Run{}, read: map[lane][]*Run{},
		commits: map[commitKey][]*Run{}, workflows: map[int64][]*Run{}, perDay: map[int64]map[int64]int{},
	}
	for i := range runs {
		run, key := &runs[i], laneOf(&runs[i])
		x.byID[run.ID] = run
		x.lanes[key] = append(x.lanes[key], run)
		x.workflows[run.WorkflowID] = append(x.workflows[run.WorkflowID], run)
		x.newest = later(x.newest, run.Created)
		if len(run.Jobs) > 0 {
			commit := commitKey{run.WorkflowID, run.Event, run.SHA}
			x.read[key] = append(x.read[key], run)
			x.commits[commit] = append(x.commits[commit], run)
		}
		if run.Failed() || run.Conclusion == "success" {
			if x.perDay[run.WorkflowID] == nil {
				x.perDay[run.WorkflowID] = map[int64]int{}
			}
			x.perDay[run.WorkflowID][dayOf(run.Created)]++
		}
	}
	return x
}

func dayOf(t time.Time) int64 { return t.Truncate(day).Unix() }

func runOrder(a, b *Run) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) }

// after returns the runs that are newer than run.
func after(runs []*Run, run *Run) []*Run {
	i, found := slices.BinarySearchFunc(runs, run, runOrder)
	if found {
		i++
	}
	return runs[i:]
}

func (x *runIndex) onBranch(run *Run, branch string) bool {
	return run.Branch == branch && run.Fork == "" && !run.ForPull()
}

func (x *runIndex) onDefault(run *Run) bool { return x.onBranch(run, x.repo.DefaultBranch) }

// supersedes reports whether newer replaces old. Runs that issues, comments or
// people start do not replace each other.
func supersedes(newer, old *Run) bool {
	replaceable := old.Event == "push" || old.Event == "schedule" || old.Event == "merge_group" ||
		old.Event == "pull_request" || old.Event == "pull_request_target"
	return replaceable && !newer.Gone && newer.Event == old.Event && laneOf(newer) == laneOf(old) && runOrder(newer, old) > 0
}

func (x *runIndex) superseded(run *Run) bool {
	return slices.ContainsFunc(after(x.lanes[laneOf(run)], run), func(newer *Run) bool { return supersedes(newer, run) })
}

// displaced reports whether a newer run began on the branch before the job was cancelled.
func (x *runIndex) displaced(run *Run, job *Job) bool {
	newer := after(x.lanes[laneOf(run)], run)
	return len(newer) > 0 && !newer[0].Created.After(later(job.Completed, run.Updated))
}

// lastExecution returns the named job's latest execution in a run, or nil.
// Names can collide, so within one attempt a failure outranks a pass.
func lastExecution(run *Run, name string) *Job {
	var last *Job
	for i := range run.Jobs {
		if job := &run.Jobs[i]; job.Name == name && (last == nil || job.Attempt > last.Attempt || last.Conclusion == "success") {
			last = job
		}
	}
	return last
}

// firstPass returns the pass that completes the proof that all of a sighting's
// jobs have passed since in these runs, or nil.
func firstPass(s *sighting, runs []*Run) *pass {
	waiting, failed := s.jobNames(), s.job()
	for _, run := range runs {
		if failed.Name == "" && run.Conclusion == "success" && len(run.Jobs) > 0 {
			return &pass{run, &run.Jobs[len(run.Jobs)-1]}
		}
		var proof *Job
		waiting = slices.DeleteFunc(waiting, func(name string) bool {
			job := lastExecution(run, name)
			passed := job != nil && job.Conclusion == "success"
			if passed {
				proof = job
			}
			return passed
		})
		if len(waiting) == 0 {
			return &pass{run, proof}
		}
	}
	return nil
}

// tracePasses finds what passed after each sighting of one cluster, given oldest first.
func (x *runIndex) tracePasses(sightings []*sighting) {
	next := map[lane]*sighting{}
	for _, s := range slices.Backward(sightings) {
		key := laneOf(s.run)
		rerun := firstPass(s, []*Run{s.run})
		s.sameCommit = cmp.Or(rerun, firstPass(s, after(x.commits[commitKey{s.run.WorkflowID, s.run.Event, s.run.SHA}], s.run)))
		between := after(x.read[key], s.run)
		following := next[key]
		if following != nil {
			end, _ := slices.BinarySearchFunc(between, following.run, runOrder)
			between = between[:end]
		}
		s.recovery = cmp.Or(rerun, firstPass(s, between))
		s.recovered = s.recovery != nil || following != nil && following.recovered
		next[key] = s
	}
}

// stillRed reports whether a lane's last sighting is, as far as anyone knows,
// what its job does now.
func (x *runIndex) stillRed(s *sighting) bool {
	if s.recovered {
		return false
	}
	if s.job().Name == "" {
		return true
	}
	runs := append([]*Run{s.run}, after(x.read[laneOf(s.run)], s.run)...)
	return slices.ContainsFunc(s.jobNames(), func(name string) bool {
		for _, run := range slices.Backward(runs) {
			switch job := lastExecution(run, name); {
			case job == nil && run.Conclusion == "success":
				return false // the job is no longer in the workflow
			case job == nil:
			case slices.Contains(s.jobs, job):
				return true
			case job.Conclusion == "success" || job.Failed() && job.Diagnosis != nil && job.Diagnosis.Tells():
				return false
			}
		}
		return true
	})
}
