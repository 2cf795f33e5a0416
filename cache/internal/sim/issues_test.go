package sim

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWritesChangeAnIssueAndLeaveEvents(t *testing.T) {
	f := newFixture(t)
	f.AddIssue(Issue{Labels: []string{"area/ci"}})
	f.want(200, `POST issues/1/labels {"labels":["triage:flake","AREA/CI"]}`)
	f.want(200, "DELETE issues/1/labels/Area%2FCI")
	contains(t, f.want(404, "DELETE issues/1/labels/area%2Fci").body, "Label does not exist")
	f.want(201, `POST issues/1/comments {"body":"seen"}`)
	contains(t, f.want(422, `POST issues/1/comments {"body":"`+strings.Repeat("x", 65537)+`"}`).body, "Body is too long")
	f.want(200, `PATCH issues/1 {"state":"closed","body":"new"}`)

	is := f.Issue(1)
	equal(t, "issue", fmt.Sprintln(is.Labels, is.Closed, is.Body, len(is.Comments), is.Comments[0].Author), "[triage:flake] true new 1 you\n")
	var events []string
	for _, e := range f.list("issues/1/events") {
		events = append(events, e.Event)
	}
	equal(t, "events", fmt.Sprint(events), "[labeled labeled unlabeled closed]")
	equal(t, "defined labels", len(f.list("labels")), 2)
	equal(t, "new issue", decode[item](f, f.want(201, `POST issues {"title":"t"}`)).Number, 2)

	f.SetRole(Viewer, "read")
	f.want(403, `POST issues/1/labels {"labels":["x"]}`)
	f.want(403, `PATCH issues/1 {"state":"open"}`)
}

func TestIssueListFilters(t *testing.T) {
	f := newFixture(t)
	f.AddIssue(Issue{At: f.clock.Add(-3 * time.Hour), Labels: []string{"a", "b"}})
	f.AddIssue(Issue{At: f.clock.Add(-2 * time.Hour), Labels: []string{"a"}, Closed: true})
	f.AddPull(Pull{})
	f.AddComment(1, Comment{Body: "bump"})
	for query, want := range map[string]string{
		"": "[3 1]", "state=all&sort=updated&direction=asc": "[2 3 1]", "state=all&labels=a": "[2 1]",
		"state=all&labels=a,B": "[1]", "state=all&since=2026-03-11T15:04:05Z": "[1]",
	} {
		var got []int
		for _, is := range f.list("issues?" + query) {
			got = append(got, is.Number)
		}
		equal(t, query, fmt.Sprint(got), want)
	}
}

func TestDeepIssuePagesNeedTheLink(t *testing.T) {
	f := newFixture(t)
	for range 12 {
		f.AddIssue(Issue{})
	}
	equal(t, "pages", len(f.pages("issues?per_page=1")), 12)
	f.want(422, "GET issues?per_page=1&page=11")
}

func TestThingsThatMoved(t *testing.T) {
	f := newFixture(t)
	f.DeleteIssue(f.AddIssue(Issue{}))
	f.TransferIssue(f.AddIssue(Issue{}))
	f.want(410, "GET issues/1")
	f.want(301, `POST issues/2/labels {"labels":["x"]}`)
	contains(t, f.want(200, "GET "+f.want(301, "GET issues/2").header.Get("Location")).body, "/acme/elsewhere/issues/90002")
	equal(t, "listed", len(f.list("issues")), 0)

	f.Rename("acme/web")
	f.want(301, "GET issues")
	to := f.want(307, `POST issues {"title":"t"}`).header.Get("Location")
	contains(t, f.want(201, "POST "+to+` {"title":"t"}`).body, "/acme/web/issues/3")
}

func TestTriageRoleHidesBehindRead(t *testing.T) {
	f := newFixture(t)
	f.SetRole("Lena", "triage")
	contains(t, f.want(200, "GET collaborators/lena/permission").body, `{"permission":"read","role_name":"triage"`)
}
