package sim

import (
	"net/http"
	"strings"
)

// Rename gives the repository a new name; the old one redirects.
func (s *Server) Rename(repo string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.name, s.formerName = repo, s.name
}

func ownerOf(repo string) string {
	owner, _, _ := strings.Cut(repo, "/")
	return owner
}

type repositoryJSON struct {
	ID          int64    `json:"id"`
	NodeID      string   `json:"node_id"`
	Name        string   `json:"name"`
	FullName    string   `json:"full_name"`
	Owner       userJSON `json:"owner"`
	Private     bool     `json:"private"`
	Fork        bool     `json:"fork"`
	Description *string  `json:"description"`
	URL         string   `json:"url"`
	HTMLURL     string   `json:"html_url"`
}

// repository describes ours, or with an owner, that person's fork of it.
func (c *call) repository(forkOwner string) repositoryJSON {
	owner, name, _ := strings.Cut(c.repo, "/")
	id := c.repoID
	if forkOwner != "" {
		owner, id = forkOwner, idOf(forkOwner+"/"+name)
	}
	full := owner + "/" + name
	return repositoryJSON{
		ID: id, NodeID: nodeID("R", id), Name: name, FullName: full, Owner: c.user(owner),
		Fork: forkOwner != "", URL: c.api + "/repos/" + full, HTMLURL: c.web + "/" + full,
	}
}

func (s *Server) getRepository(c *call) reply {
	return jsonReply(http.StatusOK, struct {
		repositoryJSON
		DefaultBranch string `json:"default_branch"`
		HasIssues     bool   `json:"has_issues"`
		Archived      bool   `json:"archived"`
		Disabled      bool   `json:"disabled"`
		Permissions   object `json:"permissions"`
	}{repositoryJSON: c.repository(""), DefaultBranch: defaultBranch, HasIssues: true, Permissions: s.permissions(Viewer)})
}
