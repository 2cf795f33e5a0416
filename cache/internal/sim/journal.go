package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"
)

// journal is a file of writes, one JSON object a line. The file's order is the
// world's order: a process appends its write first and then replays up to it,
// so processes need no lock to agree on which of two re-runs was refused.
type journal struct {
	path string
	read int64 // bytes replayed so far
}

type write struct {
	At     time.Time `json:"at"`
	Method string    `json:"method"`
	Path   string    `json:"path"`
	Body   string    `json:"body,omitempty"`
}

// ownWrite is a call that waits for its turn, at the line that ends at end.
type ownWrite struct {
	call *call
	end  int64
}

// Persist replays the writes recorded at path, each at its own time, and
// records later ones there. Servers that began alike and share a path show one
// world, across processes too. The file need not exist, but its folder must.
func (s *Server) Persist(path string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journal = journal{path: path}
	_, err := s.catchUp(nil)
	return err
}

func (s *Server) writeThroughJournal(c *call) reply {
	end, err := s.journal.append(write{c.now, c.method, c.path, string(c.body)})
	if err != nil {
		return refusal(http.StatusInternalServerError, "record a simulated write: "+err.Error())
	}
	r, err := s.catchUp(&ownWrite{c, end})
	if err != nil {
		return refusal(http.StatusInternalServerError, err.Error())
	}
	return r
}

// append returns the offset at which the new line ends.
func (j *journal) append(w write) (int64, error) {
	line, err := json.Marshal(w)
	if err != nil {
		return 0, err
	}
	f, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	// The first line break ends whatever a killed process left half written.
	if _, err := fmt.Fprintf(f, "\n%s\n", line); err != nil {
		return 0, err
	}
	return f.Seek(0, io.SeekCurrent)
}

// catchUp replays the lines not yet seen. Given own, it stops there with the reply.
func (s *Server) catchUp(own *ownWrite) (reply, error) {
	unread, err := s.journal.unread()
	if err != nil {
		return reply{}, fmt.Errorf("replay simulated writes: %w", err)
	}
	for line := range bytes.Lines(unread) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // still being written
		}
		s.journal.read += int64(len(line))
		if own != nil && own.end == s.journal.read {
			return s.dispatch(own.call), nil
		}
		if w := (write{}); json.Unmarshal(line, &w) == nil {
			s.dispatch(&call{method: w.Method, path: w.Path, body: []byte(w.Body), now: w.At, repo: s.name, repoID: s.id})
		}
	}
	if own != nil {
		return reply{}, fmt.Errorf("replay simulated writes: %s was replaced while in use", s.journal.path)
	}
	return reply{}, nil
}

func (j *journal) unread() ([]byte, error) {
	if j.path == "" {
		return nil, nil
	}
	f, err := os.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	if _, err := f.Seek(j.read, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}
