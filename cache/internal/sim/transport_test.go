package sim

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"
)

const postComment = `POST issues/1/comments {"body":"hello"}`

func TestQuota(t *testing.T) {
	f := newFixture(t)
	f.SetQuota(2)
	tag := "If-None-Match: " + f.want(200, "GET issues").header.Get("ETag")
	equal(t, "left after a 304", f.want(304, "GET issues", tag).header.Get("X-RateLimit-Remaining"), "1")
	f.AddIssue(Issue{})
	f.want(200, "GET issues", tag)
	contains(t, f.want(403, "GET issues").body, "API rate limit exceeded")
	f.want(200, "GET https://"+Host+"/api/v3/rate_limit")
	equal(t, "used", f.QuotaUsed(), 2)
	f.clock = f.clock.Add(time.Hour)
	f.want(200, "GET issues")
}

func TestTokensAndHosts(t *testing.T) {
	f := newFixture(t)
	user := "GET https://" + Host + "/api/v3/user"
	contains(t, f.want(200, user).header.Get("X-OAuth-Scopes"), "repo")
	equal(t, "scopes", f.want(200, user, "Authorization: Bearer github_pat_x").header.Get("X-OAuth-Scopes"), "")
	f.want(403, user, "Authorization: token ghs_x")
	f.want(401, user, "Authorization: token wrong")
	f.want(404, "GET https://"+Host+"/user")
	f.want(404, "GET issues/")
	if _, err := f.try(t.Context(), "GET https://other.invalid/user"); err == nil {
		t.Error("another host got an answer")
	}
}

func TestFaultsSayWhetherAWriteTookEffect(t *testing.T) {
	for name, c := range map[string]struct {
		fault            Fault
		status, comments int
	}{
		"denied":       {Denied("issues=write"), 403, 0},
		"rate limit":   {RateLimited(429, time.Minute), 429, 0},
		"sso":          {NeedsSSO(), 403, 0},
		"no network":   {NoNetwork(), 0, 0},
		"lost reply":   {Fault{Applied: true, Drop: true}, 0, 1},
		"late 502":     {Fault{Applied: true, Status: 502}, 502, 1},
		"cut in half":  {Fault{Malformed: true}, 201, 1},
		"only latency": {Fault{Delay: time.Nanosecond}, 201, 1},
	} {
		f := newFixture(t)
		f.AddIssue(Issue{})
		f.Inject("POST .*comments", 1, c.fault)
		f.want(200, "GET issues/1/comments")
		r, err := f.try(t.Context(), postComment)
		equal(t, name+": status", r.status, c.status)
		equal(t, name+": error", err != nil, c.status == 0)
		equal(t, name+": valid JSON", json.Valid([]byte(r.body)), c.status != 0 && !c.fault.Malformed)
		equal(t, name+": comments", len(f.Issue(1).Comments), c.comments)
		equal(t, name+": recorded", f.Requests("POST")[0].Status, c.status)
		f.want(201, postComment)
	}
}

func TestStalledRequestsEndWithTheirContext(t *testing.T) {
	f := newFixture(t)
	f.Inject("", Always, Fault{Stall: true})
	ctx, cancel := context.WithCancel(t.Context())
	var arrived, done sync.WaitGroup
	arrived.Add(3)
	f.Hook(func(Request) { arrived.Done() }, nil)
	for range 3 {
		done.Go(func() {
			_, err := f.try(ctx, "GET issues")
			equal(t, "cancelled", errors.Is(err, context.Canceled), true)
		})
	}
	arrived.Wait()
	cancel()
	done.Wait()
	equal(t, "peak", f.PeakInFlight(), 3)
}

func TestAsAProxyLinksFollowTheHost(t *testing.T) {
	f := newFixture(t)
	listener := httptest.NewServer(f.Server)
	defer listener.Close()
	proxy, err := url.Parse(listener.URL)
	if err != nil {
		t.Fatal(err)
	}
	f.client.Transport, f.base = &http.Transport{Proxy: http.ProxyURL(proxy)}, "http://api.github.localhost/repos/acme/mesh/"
	id := f.AddRun(Run{Jobs: []Job{Fail("test", GoFailure("TestA", "no"))}})
	f.AddIssue(Issue{})
	f.AddIssue(Issue{Body: f.RunURL(id)})

	first := f.want(200, "GET issues?per_page=1")
	contains(t, first.header.Get("Link"), "<http://api.github.localhost/repositories/")
	contains(t, first.body, `"body":"http://github.localhost/acme/mesh/actions/runs/`)
	contains(t, f.want(200, f.blob("actions/jobs/"+strconv.FormatInt(f.JobID(id, 1, "test"), 10)+"/logs")).body, "--- FAIL: TestA")

	f.Inject("POST", 1, Fault{Applied: true, Drop: true})
	_, err = f.try(t.Context(), postComment)
	equal(t, "reply lost", err != nil, true)
	equal(t, "comments", len(f.Issue(1).Comments), 1)
}

func TestServersThatShareAJournalShowOneWorld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "writes")
	if err := os.WriteFile(path, []byte(`{"at":"half a li`), 0o600); err != nil {
		t.Fatal(err)
	}
	start := func() *fixture {
		f := newFixture(t)
		f.AddIssue(Issue{})
		f.AddRun(Run{ID: 7, Jobs: []Job{{Conclusion: "failure"}}})
		if err := f.Persist(path); err != nil {
			t.Fatal(err)
		}
		return f
	}
	var writers sync.WaitGroup
	statuses := make([]int, 2)
	for i, f := range []*fixture{start(), start()} {
		writers.Go(func() {
			for _, line := range []string{postComment, "POST actions/runs/7/rerun-failed-jobs"} {
				r, err := f.try(t.Context(), line)
				equal(t, "error", err, nil)
				statuses[i] = r.status
			}
		})
	}
	writers.Wait()
	equal(t, "one re-run accepted and one refused", statuses[0]+statuses[1], 201+403)

	late := start()
	late.clock = late.clock.Add(time.Minute)
	equal(t, "comments", len(late.Issue(1).Comments), 2)
	equal(t, "attempts", late.Attempts(7), 2)
	equal(t, "the re-run, sent a minute ago", late.get("actions/runs/7").Conclusion, "success")
}
