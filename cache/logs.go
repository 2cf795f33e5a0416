package cache

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gh-oncall/gh-oncall/cache/internal/github"
	"github.com/gh-oncall/gh-oncall/cache/internal/store"
	"github.com/gh-oncall/gh-oncall/triage"
)

const (
	logLimit       = 64 << 20 // of one log; past it, only the end is kept
	packedLogLimit = 8 << 20  // the same, compressed
	logChunk       = 512 << 10
)

// logTail compresses a log in chunks as it arrives, and drops the oldest when it grows too long.
type logTail struct {
	limit        int
	pending      []byte
	chunks       [][]byte
	sizes        []int
	size, packed int
	cut          bool
}

func (t *logTail) Write(p []byte) (int, error) {
	if t.pending = append(t.pending, p...); len(t.pending) >= logChunk {
		t.seal()
	}
	return len(p), nil
}

func (t *logTail) seal() {
	chunk := store.Pack(t.pending)
	t.chunks, t.sizes = append(t.chunks, chunk), append(t.sizes, len(t.pending))
	t.size, t.packed, t.pending = t.size+len(t.pending), t.packed+len(chunk), t.pending[:0]
	for t.size > t.limit || t.packed > packedLogLimit {
		t.size, t.packed, t.cut = t.size-t.sizes[0], t.packed-len(t.chunks[0]), true
		t.chunks, t.sizes = slices.Delete(t.chunks, 0, 1), t.sizes[1:]
	}
}

func (t *logTail) finish() []byte {
	if t.seal(); t.cut {
		t.chunks = slices.Insert(t.chunks, 0, store.Pack([]byte("##[notice]This log is past the size limit, and only its end is kept.\n")))
	}
	return slices.Concat(t.chunks...)
}

// downloadLog returns a job's log, cleaned and compressed.
func (s *session) downloadLog(ctx context.Context, job int64) (packed []byte, cut bool, err error) {
	err = s.api.Log(ctx, job, int64(s.logEnd), func(log io.Reader, endOnly bool) error {
		tail := logTail{limit: s.logEnd, cut: endOnly}
		if err := triage.CleanLog(&tail, log); err != nil {
			return err
		}
		packed, cut = tail.finish(), tail.cut
		return nil
	})
	return packed, cut, err
}

func (c *Cache) diagnoseLog(packed []byte) (triage.Diagnosis, error) {
	log, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return triage.Diagnosis{}, err
	}
	return c.options.Rules.Diagnose(log)
}

// lackOf says why a log could not be had.
func lackOf(err error) (store.Lack, string) {
	switch github.KindOf(err) {
	case github.Gone:
		return store.LogExpired, "the log has expired"
	case github.NotFound:
		return store.LogAbsent, "GitHub has no log for the job"
	}
	return store.LogFailed, "the log could not be fetched: " + triage.CleanLine(err.Error())
}

// diagnose reads and stores what a failed or cancelled job's log and annotations say.
func (s *session) diagnose(ctx context.Context, run int64, job triage.Job) error {
	rules := s.options.Rules
	d, lack := triage.Diagnosis{Method: rules.Method()}, store.NoLack
	var packed []byte
	var notes []string
	var notesErr error
	if !job.Failed() {
		// Most cancellations are harmless, and their annotation says so for less than their log costs.
		if notes, notesErr = s.api.Annotations(ctx, job.ID); s.stops(notesErr) {
			return notesErr
		}
	}
	if job.Failed() || len(rules.Annotate(d, notes).Causes) > 0 {
		var cut bool
		var err error
		switch packed, cut, err = s.downloadLog(ctx, job.ID); {
		case s.stops(err):
			return err
		case err != nil:
			lack, d.Missing = lackOf(err)
		default:
			if d, err = s.diagnoseLog(packed); err != nil {
				return err
			}
			if cut {
				lack = store.LogCut
			}
		}
	}
	// A job without a failed step lost its runner, and its log may end in anything.
	if job.Failed() && (!d.Tells() || job.Step == "") {
		if notes, notesErr = s.api.Annotations(ctx, job.ID); s.stops(notesErr) {
			return notesErr
		}
	}
	if len(notes) > 0 {
		d = rules.Annotate(d, notes)
	}
	// Fine-grained tokens can never read annotations, which matters only where nothing else tells.
	if denied := github.KindOf(notesErr) == github.Permission; notesErr != nil && denied && !job.Failed() {
		lack, d.Missing = store.NoNotes, "this token cannot read annotations, which tell a timeout from a harmless cancellation"
	} else if notesErr != nil && !denied {
		lack, d.Missing = store.LogFailed, "the annotations could not be fetched: "+triage.CleanLine(notesErr.Error())
	}
	job.Diagnosis = &d
	return s.store.SaveDiagnosis(ctx, s.repo.Key, run, job, lack, packed)
}

// rediagnose reads the stored logs again after the algorithm or the team's rules have changed.
func (s *session) rediagnose(ctx context.Context) error {
	method := s.options.Rules.Method()
	if s.state().Method == method {
		return nil
	}
	ids, err := s.store.DiagnosedOtherwise(ctx, s.repo.Key, method)
	if err == nil {
		err = each(ctx, s, "stored logs", ids, s.rediagnoseRun)
	}
	if err != nil {
		return err
	}
	return s.updateState(ctx, func(state *store.SyncState) { state.Method = method })
}

func (s *session) rediagnoseRun(ctx context.Context, id int64) error {
	run, err := s.store.Run(ctx, s.repo.Key, id)
	if err != nil {
		return err
	}
	rules := s.options.Rules
	for _, job := range run.Jobs {
		old := job.Diagnosis
		if old == nil || old.Method == rules.Method() {
			continue
		}
		packed, err := s.store.Log(ctx, s.repo.Key, job.ID)
		d := triage.Diagnosis{Method: rules.Method(), Missing: old.Missing}
		if packed != nil {
			d, err = s.diagnoseLog(packed)
		} else if err == nil && len(old.Lines) > 0 {
			continue // its log was trimmed, so it follows the others that had its fingerprint
		}
		if err != nil {
			return fmt.Errorf("read the stored log of job %d: %w", job.ID, err)
		}
		if len(old.Annotations) > 0 {
			d = rules.Annotate(d, old.Annotations)
		}
		d = d.Succeed(*old)
		job.Diagnosis = &d
		if err := s.store.ReviseDiagnosis(ctx, s.repo.Key, id, job); err != nil {
			return err
		}
	}
	return nil
}
