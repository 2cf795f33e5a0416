package sim

import (
	"encoding/json"
	"net/http"
	"slices"
	"unicode/utf8"
)

// issueInput is the body of any write to an issue; nil means not sent.
type issueInput struct {
	Title       *string  `json:"title"`
	Body        *string  `json:"body"`
	State       string   `json:"state"`
	StateReason string   `json:"state_reason"`
	Labels      []string `json:"labels"`
}

// input returns what was sent, or the reply that refuses it.
func (c *call) input() (issueInput, *reply) {
	var in issueInput
	switch err := json.Unmarshal(c.body, &in); {
	case err != nil:
		return in, new(refusal(http.StatusBadRequest, "Problems parsing JSON"))
	case in.Body != nil && utf8.RuneCountInString(*in.Body) > 65536:
		return in, new(invalid("body", "Body is too long (maximum is 65536 characters)"))
	case in.Title != nil && (*in.Title == "" || utf8.RuneCountInString(*in.Title) > 256):
		return in, new(invalid("title", "title must have 1 to 256 characters"))
	case in.State != "" && in.State != "open" && in.State != "closed":
		return in, new(invalid("state", "state must be open or closed"))
	}
	return in, nil
}

func (s *Server) createIssue(c *call) reply {
	in, refused := c.input()
	if refused != nil {
		return *refused
	}
	if in.Title == nil {
		return invalid("title", "title is missing")
	}
	is := s.addIssue(Issue{Title: *in.Title, Author: Viewer, At: c.now})
	s.applyInput(c, is, in)
	return jsonReply(http.StatusCreated, s.encodeIssue(c, is))
}

func (s *Server) editIssue(c *call, is *issue) reply {
	if is.Author != Viewer && !s.hasRole(Viewer, "triage") {
		return roleTooLow()
	}
	in, refused := c.input()
	if refused != nil {
		return *refused
	}
	s.applyInput(c, is, in)
	return s.getIssue(c, is)
}

func (s *Server) applyInput(c *call, is *issue, in issueInput) {
	if in.Title != nil {
		is.Title, is.updated = *in.Title, c.now
	}
	if in.Body != nil {
		is.Body, is.updated = *in.Body, c.now
	}
	switch in.State {
	case "closed":
		s.change(is, Event{Kind: "closed", Reason: in.StateReason, Actor: Viewer, At: c.now})
	case "open":
		s.change(is, Event{Kind: "reopened", Actor: Viewer, At: c.now})
	}
	// Labels sent here replace the set, and are dropped in silence without push.
	if in.Labels == nil || !s.hasRole(Viewer, "write") {
		return
	}
	for _, name := range slices.Clone(is.Labels) {
		if indexLabel(in.Labels, name) < 0 {
			s.change(is, c.labelEvent("unlabeled", name))
		}
	}
	for _, name := range in.Labels {
		s.change(is, c.labelEvent("labeled", name))
	}
}

func (c *call) labelEvent(kind, name string) Event {
	return Event{Kind: kind, Label: name, Actor: Viewer, At: c.now}
}

func (s *Server) createComment(c *call, is *issue) reply {
	in, refused := c.input()
	switch {
	case refused != nil:
		return *refused
	case is.Locked && !s.hasRole(Viewer, "write"):
		return refusal(http.StatusForbidden, "Unable to create comment because issue is locked.")
	case in.Body == nil || *in.Body == "":
		return invalid("body", "Body cannot be blank")
	}
	comment := s.comment(is, Comment{Author: Viewer, Body: *in.Body, At: c.now})
	return jsonReply(http.StatusCreated, s.encodeComment(c, is, comment))
}

func (s *Server) addLabels(c *call, is *issue) reply {
	in, refused := c.input()
	switch {
	case refused != nil:
		return *refused
	case !s.hasRole(Viewer, "triage"):
		return roleTooLow()
	case len(in.Labels) == 0 || slices.Contains(in.Labels, ""):
		return invalid("labels", "labels must hold at least one name")
	}
	for _, name := range in.Labels {
		s.change(is, c.labelEvent("labeled", name))
	}
	return jsonReply(http.StatusOK, c.labels(is))
}

func (s *Server) removeLabel(c *call, is *issue) reply {
	if !s.hasRole(Viewer, "triage") {
		return roleTooLow()
	}
	if !s.change(is, c.labelEvent("unlabeled", c.args[1])) {
		return refusal(http.StatusNotFound, "Label does not exist")
	}
	return jsonReply(http.StatusOK, c.labels(is))
}
