package github

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/gh-oncall/gh-oncall/triage"
)

type pullReply struct {
	Number int  `json:"number"`
	State  line `json:"state,omitempty"`
	Head   struct{ SHA line }
	Base   struct {
		Ref  line
		Repo repoRef
	}
}

func (p *pullReply) whole() bool { return p.Number != 0 }

// PullOf reads the pull request that a run belongs to. Its Number is 0 when none is found.
func (c *Client) PullOf(ctx context.Context, run triage.Run) (triage.Pull, error) {
	var found pullReply
	var err error
	if run.Pull != 0 {
		var p page[pullReply]
		p, err = get[pullReply](ctx, c, c.url("/pulls/%d", run.Pull))
		found = p.Value
	} else {
		// A run names no pull request that is closed, or comes from a fork.
		owner, _, _ := strings.Cut(cmp.Or(run.Fork, c.name), "/")
		var p page[[]pullReply]
		p, err = get[[]pullReply](ctx, c, c.url("/pulls?state=all&head=%s", url.QueryEscape(owner+":"+run.Branch)))
		if len(p.Value) > 0 {
			found = p.Value[max(0, slices.IndexFunc(p.Value, func(pull pullReply) bool { return string(pull.Head.SHA) == run.SHA }))]
		}
	}
	if Absent(err) {
		err = nil
	}
	return triage.Pull{Number: found.Number, Open: found.State != "closed", Base: string(found.Base.Ref)}, err
}

// PullFiles lists the files that a pull request changes now. GitHub stops at 3,000.
func (c *Client) PullFiles(ctx context.Context, number int) ([]string, error) {
	type file struct {
		Name   line `json:"filename"`
		Former line `json:"previous_filename,omitempty"`
	}
	files, err := getAll[file](ctx, c, c.url("/pulls/%d/files?per_page=%d", number, PageSize))
	names := []string{}
	for _, f := range files {
		if names = append(names, string(f.Name)); f.Former != "" {
			names = append(names, string(f.Former))
		}
	}
	return names, err
}
