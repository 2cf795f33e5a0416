package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

type record struct {
	Event, Type    string // older records have only Type
	Server         string `json:"server_id"`
	Method, Path   string
	Tool           string `json:"tool_name"`
	Reason         string
	Error          json.RawMessage
	AgentIntegrity hasTags `json:"agent_integrity"`
	AgentSecrecy   hasTags `json:"agent_secrecy"`
	Integrity      hasTags `json:"integrity_tags"`
	Secrecy        hasTags `json:"secrecy_tags"`
}

// hasTags is whether a list of tags holds any.
type hasTags bool

func (t *hasTags) UnmarshalJSON(list []byte) error {
	*t = bytes.IndexByte(list, '"') >= 0
	return nil
}

func (l *Logs) readRecord(line []byte) bool {
	r := decodeRecord[record](line)
	event := strings.TrimPrefix(strings.ToLower(cmp.Or(r.Event, r.Type)), "rpc_")
	if event == "" {
		return false
	}
	l.Records++
	if r.AgentIntegrity || r.AgentSecrecy || r.Integrity || r.Secrecy {
		l.Tagged++
	}
	switch event {
	case "request":
		// Every run lists the server's tools, and that carries no labels.
		if strings.EqualFold(r.Server, "github") && r.Method == "tools/call" {
			l.GitHubCalls++
		}
	case "difc_filtered":
		l.Filtered.add(strings.Trim(r.Tool+": "+r.Reason, ": "))
	case "unrecognized_endpoint_passthrough":
		l.Unknown.add(r.Method + " " + r.Path)
	}
	if len(r.Error) > 0 {
		message := string(r.Error)
		_ = json.Unmarshal(r.Error, &message) // an object is searched as it is written
		l.readComplaint(message)
	}
	return true
}

// readGatewayLine reads "[time] [LEVEL] [category] message". The quiet levels
// echo what the agent read, which may well be an issue about a trap.
func (l *Logs) readGatewayLine(line []byte) bool {
	if bytes.IndexByte(line, 0) >= 0 {
		return false
	}
	message := line
	for range 3 {
		tag, rest, closed := bytes.Cut(message, []byte("] "))
		if !closed || !bytes.HasPrefix(tag, []byte("[")) {
			break
		}
		if level := string(tag[1:]); level == "INFO" || level == "DEBUG" || level == "TRACE" {
			return true
		}
		message = rest
	}
	l.readComplaint(string(message))
	return true
}

func (l *Logs) readComplaint(message string) {
	lower := strings.ToLower(message)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) })
	}
	switch {
	case says("wasm guard trap", "wasm error:", "after a previous trap"),
		says("guard") && says("not initialized", "not initialised", "uninitialized", "uninitialised"):
		l.Traps.add(message)
	case says("unrecognized_endpoint", "unrecognized endpoint", "unknown rest endpoint"):
		l.Unknown.add(message)
	case says("rate limit exceeded", "rate_limit_exceeded", "secondary rate limit", "too many requests"):
		l.Limited.add(message)
	}
}
