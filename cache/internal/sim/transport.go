package sim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc64"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"
)

// A reply is an answer before it is tied to a way of sending it.
type reply struct {
	status int
	header http.Header
	body   io.Reader
	length int64 // -1 when unstated
}

func bytesReply(status int, contentType string, body []byte) reply {
	return reply{status, http.Header{"Content-Type": {contentType}}, bytes.NewReader(body), int64(len(body))}
}

func jsonReply[T any](status int, value T) reply {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err) // only a bug here can build a value that JSON cannot hold
	}
	r := bytesReply(status, "application/json; charset=utf-8", body)
	if status == http.StatusOK {
		r.header.Set("ETag", fmt.Sprintf(`W/"%016x"`, crc64.Checksum(body, crc64.MakeTable(crc64.ECMA))))
	}
	return r
}

func refusal(status int, message string) reply {
	return jsonReply(status, object{
		"message":           cmp.Or(message, http.StatusText(status)),
		"documentation_url": "https://docs.example.com/rest",
		"status":            strconv.Itoa(status),
	})
}

func notFound() reply { return refusal(http.StatusNotFound, "") }

func invalid(field, message string) reply {
	return jsonReply(http.StatusUnprocessableEntity, object{
		"message": "Validation Failed",
		"errors":  []object{{"code": "custom", "field": field, "message": message}},
	})
}

func redirect(status int, location string) reply {
	r := refusal(status, "")
	r.header.Set("Location", location)
	return r
}

// RoundTrip answers in the process, for Host and BlobHost only.
func (s *Server) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		defer req.Body.Close()
	}
	if req.URL.Host != Host && req.URL.Host != BlobHost {
		return nil, fmt.Errorf("the simulated GitHub does not serve %s", req.URL.Host)
	}
	r, err := s.exchange(req)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		Status:     fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)),
		StatusCode: r.status,
		Proto:      "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        r.header,
		Body:          io.NopCloser(contextReader{req.Context(), r.body}),
		ContentLength: r.length,
		Request:       req,
	}, nil
}

// ServeHTTP answers for any host, directly or as an HTTP proxy.
func (s *Server) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r, err := s.exchange(req)
	if err != nil {
		panic(http.ErrAbortHandler) // closes the connection with no reply
	}
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	if r.length < 0 {
		_ = http.NewResponseController(w).Flush() // or net/http would state a short body's length
	}
	_, _ = io.Copy(w, r.body) // a client may hang up whenever it likes
}

// exchange takes one request through the record, the faults and the API.
func (s *Server) exchange(req *http.Request) (reply, error) {
	ctx := req.Context()
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	c, err := s.newCall(req)
	if err != nil {
		return reply{}, err
	}
	entry, finish := s.record(c)
	r, err := s.faultFor(entry).apply(ctx, c, s.answer)
	finish(r.status)
	if err != nil {
		return reply{}, err
	}
	if r.length >= 0 {
		r.header.Set("Content-Length", strconv.FormatInt(r.length, 10))
	}
	r.header.Set("Date", s.now().UTC().Format(http.TimeFormat))
	return r, nil
}

// pause waits in real time, since latency is what benchmarks measure against.
func pause(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// contextReader ends a body with its request, as a real connection would.
type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
