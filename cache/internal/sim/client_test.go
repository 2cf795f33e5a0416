package sim

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// A fixture is a server with a stopped clock, and a plain client for it.
type fixture struct {
	*Server
	t      testing.TB
	clock  time.Time
	client *http.Client
	base   string
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{t: t, clock: time.Date(2026, 3, 11, 15, 4, 5, 0, time.UTC), base: "https://" + Host + "/api/v3/repos/acme/mesh/"}
	f.use(New("acme/mesh", f.now))
	return f
}

func demoFixture(t testing.TB, offset time.Duration) *fixture {
	f := newFixture(t)
	f.clock = f.clock.Add(offset)
	f.use(Demo(f.clock, f.now))
	return f
}

func (f *fixture) now() time.Time { return f.clock }

func (f *fixture) use(s *Server) {
	f.Server = s
	f.client = &http.Client{Transport: s, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

type result struct {
	status int
	header http.Header
	body   string
}

// try sends "METHOD address [body]", with headers as "Name: value".
func (f *fixture) try(ctx context.Context, line string, headers ...string) (result, error) {
	method, rest, _ := strings.Cut(line, " ")
	address, body, _ := strings.Cut(rest, " ")
	if !strings.HasPrefix(address, "http") {
		address = f.base + address
	}
	req, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return result{}, err
	}
	if req.URL.Host != BlobHost {
		req.Header.Set("Authorization", "token "+Token)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	resp, err := f.client.Do(req)
	if err != nil {
		return result{}, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return result{resp.StatusCode, resp.Header, string(data)}, err
}

func (f *fixture) want(status int, line string, headers ...string) result {
	f.t.Helper()
	r, err := f.try(f.t.Context(), line, headers...)
	if err != nil || r.status != status {
		f.t.Fatalf("%.200s: got %d %.200s (%v), want %d", line, r.status, r.body, err, status)
	}
	return r
}

// blob returns the request for what the API redirects to.
func (f *fixture) blob(path string) string {
	f.t.Helper()
	return "GET " + f.want(302, "GET "+path).header.Get("Location")
}

// item holds the fields that the tests read, of any kind of reply.
type item struct {
	ID                             int64
	Number                         int
	Name, Status, Conclusion, Body string
	Event, Message                 string
	Attempt                        int       `json:"run_attempt"`
	Total                          int       `json:"total_count"`
	StartedAt                      time.Time `json:"started_at"`
	RunStartedAt                   time.Time `json:"run_started_at"`
	Runs                           []item    `json:"workflow_runs"`
	Pulls                          []item    `json:"pull_requests"`
	Jobs, Artifacts                []item
}

func decode[T any](f *fixture, r result) (value T) {
	f.t.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		f.t.Fatal(err)
	}
	return value
}

func (f *fixture) get(path string) item    { return decode[item](f, f.want(200, "GET "+path)) }
func (f *fixture) list(path string) []item { return decode[[]item](f, f.want(200, "GET "+path)) }

// pages follows Link headers to the end.
func (f *fixture) pages(path string) (pages []result) {
	for path != "" {
		r := f.want(200, "GET "+path)
		pages, path = append(pages, r), ""
		if before, _, ok := strings.Cut(r.header.Get("Link"), `>; rel="next"`); ok {
			path = before[strings.LastIndex(before, "<")+1:]
		}
	}
	return pages
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in %.400q", want, text)
	}
}
