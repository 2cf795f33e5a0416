// Package triage holds the rules: causes, clusters, classes, timelines,
// escalations and action plans. It decides and does nothing else: it has no
// clock, environment, files, goroutines or network.
//
// [Analyze] turns one repository's [Facts] into an [Analysis], which is costly
// and does not depend on the time. [NewBoard] adds the time and the person's
// own actions, and is cheap.
package triage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gh-oncall/gh-oncall/triage/internal/thread"
)

// Facts is all that is known of one repository.
type Facts struct {
	Repo     Repo
	Runs     []Run // oldest first
	Issues   []Issue
	Pulls    map[int]Pull
	Triagers map[string]bool // by lower-case login: has triage permission or above
	Actions  []Action        // merges and splits, and our own label changes and closes
}

// Repo is a repository.
type Repo struct {
	ID            int64
	Name          string // owner/name
	URL           string
	DefaultBranch string
}

// RunURL returns the web page of a run.
func (r Repo) RunURL(id int64) string { return fmt.Sprintf("%s/actions/runs/%d", r.URL, id) }

// IssueURL returns the web page of an issue or pull request.
func (r Repo) IssueURL(number int) string { return fmt.Sprintf("%s/issues/%d", r.URL, number) }

// Run is a workflow run, as of its latest attempt.
type Run struct {
	ID         int64
	Attempt    int
	WorkflowID int64
	Workflow   string
	Event      string
	Branch     string
	Fork       string // the head repository, when it is another one
	SHA        string
	Status     string
	Conclusion string
	Created    time.Time
	Started    time.Time // of the latest attempt
	Updated    time.Time
	Pull       int
	Base       string // the branch that its pull request targets
	Gone       bool   // deleted on GitHub
	JobsRead   int    // the last attempt whose jobs were read; 0 for none
	Jobs       []Job  // by attempt, without the copies that a partial re-run carries over
}

// Completed reports whether the latest attempt has ended.
func (r *Run) Completed() bool { return r.Status == "completed" }

// Failed reports whether the latest attempt ended red. A cancelled run may hide
// a timeout, which only its jobs can tell.
func (r *Run) Failed() bool {
	return r.Conclusion == "failure" || r.Conclusion == "timed_out" || r.Conclusion == "startup_failure"
}

// ForPull reports whether a pull request started the run.
func (r *Run) ForPull() bool { return strings.HasPrefix(r.Event, "pull_request") }

// Job is one execution of a job.
type Job struct {
	ID         int64
	Attempt    int
	Name       string
	Conclusion string
	Step       string // the step that failed
	Started    time.Time
	Completed  time.Time
	Diagnosis  *Diagnosis // nil until the log or annotations were asked for
}

// Failed reports whether the job ended red.
func (j *Job) Failed() bool { return j.Conclusion == "failure" || j.Conclusion == "timed_out" }

func (j *Job) duration() time.Duration {
	if j.Started.IsZero() || j.Completed.Before(j.Started) {
		return 0
	}
	return j.Completed.Sub(j.Started)
}

// Pull is a pull request.
type Pull struct {
	Number int
	Open   bool
	Base   string
	Files  []string // nil when they could not be read
}

// Issue is a tracked issue with its thread.
type Issue struct {
	Number int
	Title  string
	Labels []string
	Open   bool
	Closed time.Time
	Posts  []Post // the body, then the comments
	Events []IssueEvent
}

// Post is an issue's body or one of its comments.
type Post = thread.Post

// IssueEvent is a change to an issue: "labeled", "closed", "reopened" or "referenced".
type IssueEvent struct {
	Kind   string
	Actor  string
	Bot    bool
	Label  string
	Commit string
	At     time.Time
}

func hasLabel(labels []string, name string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, name) })
}
