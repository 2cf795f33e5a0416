package sim

import (
	"net/http"
	"strconv"
	"time"
)

const hourlyQuota = 5000

// quota is the primary rate limit.
type quota struct {
	limit, remaining int
	reset            time.Time
	spent            int // over all hours
}

// SetQuota leaves remaining requests for the next hour. After that the limit is
// 5,000 an hour, or remaining if that is more.
func (s *Server) SetQuota(remaining int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota.limit = max(remaining, hourlyQuota)
	s.quota.remaining, s.quota.reset = remaining, s.now().Add(time.Hour).Truncate(time.Second)
}

// QuotaUsed counts the requests that cost quota: not 304s, blobs or /rate_limit.
func (s *Server) QuotaUsed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.quota.spent
}

// metered answers within the quota, and says what is left of it.
func (s *Server) metered(c *call) reply {
	q := &s.quota
	if !c.now.Before(q.reset) {
		q.limit = max(q.limit, hourlyQuota)
		q.remaining, q.reset = q.limit, c.now.Add(time.Hour).Truncate(time.Second)
	}
	free := c.path == "/rate_limit"
	if q.remaining <= 0 && !free {
		return q.stamp(refusal(http.StatusForbidden, "API rate limit exceeded for user ID "+strconv.FormatInt(idOf(Viewer), 10)+"."))
	}
	r := s.resolve(c)
	if tag := r.header.Get("ETag"); c.method == http.MethodGet && tag != "" && tag == c.header.Get("If-None-Match") {
		// A client that wants the next page must have kept the Link itself.
		return q.stamp(reply{http.StatusNotModified, http.Header{"Etag": {tag}}, http.NoBody, 0})
	}
	if !free {
		q.remaining--
		q.spent++
	}
	return q.stamp(r)
}

func (q *quota) stamp(r reply) reply {
	r.header.Set("X-RateLimit-Limit", strconv.Itoa(q.limit))
	r.header.Set("X-RateLimit-Remaining", strconv.Itoa(q.remaining))
	r.header.Set("X-RateLimit-Used", strconv.Itoa(q.limit-q.remaining))
	r.header.Set("X-RateLimit-Reset", strconv.FormatInt(q.reset.Unix(), 10))
	r.header.Set("X-RateLimit-Resource", "core")
	return r
}

func (s *Server) getRateLimit(*call) reply {
	q := s.quota
	core := object{"limit": q.limit, "remaining": q.remaining, "used": q.limit - q.remaining, "reset": q.reset.Unix()}
	search := object{"limit": 30, "remaining": 30, "used": 0, "reset": q.reset.Unix()}
	return jsonReply(http.StatusOK, object{"rate": core, "resources": object{"core": core, "search": search}})
}
