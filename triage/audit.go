package triage

import "time"

// Audit is what the gateway and firewall logs of a window's agent runs show.
// Runs is the sum of Inspected, NotApplicable and the length of NotInspected.
type Audit struct {
	Repo          string         `json:"repo"`
	From          time.Time      `json:"from"`
	To            time.Time      `json:"to"`
	Runs          int            `json:"runs"` // the window's completed runs
	Inspected     int            `json:"inspected"`
	NotApplicable int            `json:"not_applicable"` // runs in which no agent job ran
	Running       int            `json:"running"`        // not yet completed, so not among Runs
	Critical      int            `json:"critical"`       // findings of each severity
	Warnings      int            `json:"warnings"`
	Infos         int            `json:"infos"`
	Findings      []AuditFinding `json:"findings"`      // gravest first, then newest
	AgentRuns     []AuditedRun   `json:"agent_runs"`    // every run whose logs were read, newest first
	NotInspected  []Uninspected  `json:"not_inspected"` // newest first
	Complete      bool           `json:"complete"`
	Gaps          []Gap          `json:"gaps"`
}

// AuditFinding is what one check found in one run.
type AuditFinding struct {
	Severity string `json:"severity"` // "critical", "warning" or "info"
	Check    string `json:"check"`
	Run      int64  `json:"run"`
	Workflow string `json:"workflow"`
	Detail   string `json:"detail"`
}

// AuditedRun is a line of an audit's per-run table.
type AuditedRun struct {
	Run         int64  `json:"run"`
	Workflow    string `json:"workflow"`
	Branch      string `json:"branch"`
	Conclusion  string `json:"conclusion"`
	Records     int    `json:"rpc_records"`
	GitHubCalls int    `json:"github_calls"`
	Tagged      int    `json:"tagged_records"`
	Filtered    int    `json:"filtered"`
	Blocked     int    `json:"firewall_blocks"`
	Damaged     int    `json:"damaged_lines"`
	// Status is the gravest severity found, else "clean", or "partial" when a log was missing.
	Status string `json:"status"`
}

// Uninspected is a run of which an audit cannot say that it is clean.
type Uninspected struct {
	Run      int64  `json:"run"`
	Workflow string `json:"workflow"`
	Reason   string `json:"reason"`
}
