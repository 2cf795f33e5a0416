package sim

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// object is JSON that is only ever written. Runs, which are listed by the
// hundred thousand, have structs instead because those encode faster.
type object map[string]any

// stamp is a time as GitHub writes it, and null for the zero time.
func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format(time.RFC3339))
}

func nullIfEmpty(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func nodeID(kind string, id int64) string { return kind + "_" + strconv.FormatInt(id, 36) }

// A page is the part of a list that a call asks for.
type page struct{ number, size int }

func (c *call) page() page {
	number, _ := strconv.Atoi(c.query.Get("page"))
	size, _ := strconv.Atoi(c.query.Get("per_page"))
	if size <= 0 {
		size = 30
	}
	return page{min(max(number, 1), 1<<20), min(size, 100)}
}

// encodePage encodes the asked page of items. It never returns nil, which would be null.
func encodePage[T, J any](c *call, items []T, encode func(T) J) []J {
	p := c.page()
	encoded := []J{}
	for _, item := range items[min((p.number-1)*p.size, len(items)):min(p.number*p.size, len(items))] {
		encoded = append(encoded, encode(item))
	}
	return encoded
}

// pagedList answers with a bare array.
func pagedList[T, J any](c *call, items []T, encode func(T) J) reply {
	return c.linked(jsonReply(http.StatusOK, encodePage(c, items, encode)), len(items))
}

// linked adds the Link header for a list of total items.
func (c *call) linked(r reply, total int) reply {
	p := c.page()
	var links []string
	link := func(number int, rel string) {
		query := maps.Clone(c.query)
		query.Set("page", strconv.Itoa(number))
		if c.path == "issues" {
			query.Set("after", nodeID("cursor", int64(number)))
		}
		links = append(links, fmt.Sprintf("<%s>; rel=%q", c.urlByID(query), rel))
	}
	if p.number > 1 {
		link(p.number-1, "prev")
	}
	if last := (total + p.size - 1) / p.size; p.number < last {
		link(p.number+1, "next")
		if c.path != "issues" { // which is paged by cursor
			link(last, "last")
		}
	}
	if links != nil {
		r.header.Set("Link", strings.Join(links, ", "))
	}
	return r
}
