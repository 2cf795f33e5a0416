package sim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

type tokenKind int

const (
	badToken tokenKind = iota
	classicToken
	fineGrainedToken
	installationToken
)

func kindOf(token string) tokenKind {
	switch prefix, _, _ := strings.Cut(token, "_"); prefix {
	case "ghp", "gho":
		return classicToken
	case "github", "ghu":
		return fineGrainedToken
	case "ghs":
		return installationToken
	}
	return badToken
}

// SetRole gives a person, or Viewer, the role "read", "triage", "write",
// "maintain" or "admin". Without one they can read, as the repository is public.
func (s *Server) SetRole(login, role string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.roles[strings.ToLower(login)] = role
}

func (s *Server) roleOf(login string) string { return cmp.Or(s.roles[strings.ToLower(login)], "read") }

func (s *Server) hasRole(login, least string) bool {
	ladder := []string{"read", "triage", "write", "maintain", "admin"}
	return slices.Index(ladder, s.roleOf(login)) >= slices.Index(ladder, least)
}

func (s *Server) permissions(login string) object {
	return object{
		"pull": true, "triage": s.hasRole(login, "triage"), "push": s.hasRole(login, "write"),
		"maintain": s.hasRole(login, "maintain"), "admin": s.hasRole(login, "admin"),
	}
}

func (s *Server) association(login string) string {
	if s.hasRole(login, "triage") {
		return "COLLABORATOR"
	}
	return "NONE"
}

func roleTooLow() reply {
	return refusal(http.StatusForbidden, "Must have admin rights to Repository.")
}

type userJSON struct {
	Login      string `json:"login"`
	ID         int64  `json:"id"`
	NodeID     string `json:"node_id"`
	GravatarID string `json:"gravatar_id"`
	URL        string `json:"url"`
	HTMLURL    string `json:"html_url"`
	Type       string `json:"type"`
	SiteAdmin  bool   `json:"site_admin"`
}

func (c *call) user(login string) userJSON {
	id := idOf(login)
	u := userJSON{Login: login, ID: id, NodeID: nodeID("U", id), URL: c.api + "/users/" + login, HTMLURL: c.web + "/" + login, Type: "User"}
	if strings.HasSuffix(login, "[bot]") {
		u.Type = "Bot"
	}
	return u
}

func (s *Server) getUser(c *call) reply {
	if kindOf(c.token()) == installationToken {
		return refusal(http.StatusForbidden, "Resource not accessible by integration")
	}
	return jsonReply(http.StatusOK, c.user(Viewer))
}

func (s *Server) getPermission(c *call) reply {
	login := c.args[0]
	// The older field knows only three levels, so triage hides behind "read".
	permission := "read"
	if s.hasRole(login, "admin") {
		permission = "admin"
	} else if s.hasRole(login, "write") {
		permission = "write"
	}
	user := struct {
		userJSON
		RoleName    string `json:"role_name"`
		Permissions object `json:"permissions"`
	}{c.user(login), s.roleOf(login), s.permissions(login)}
	return jsonReply(http.StatusOK, object{"permission": permission, "role_name": user.RoleName, "user": user})
}
