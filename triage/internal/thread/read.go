package thread

// Read returns what a thread says.
func Read(t Thread) Reading {
	var r Reading
	if len(t.Posts) == 0 {
		return r
	}
	id := identify(t.Title, t.Posts[0].Body, parse(t.Posts[0].Body).markers, t.Markers)
	r.Kind, r.Mesh = id.kind, id.mesh
	if t.Posts[0].Trusted {
		r.Finding, r.Mark = id.finding, readClusterMark(t.Posts[0].Body)
	}
	for _, p := range t.Posts[1:] {
		if d, ok := readDecision(p); ok && p.Trusted && !p.Bot {
			r.Decisions = append(r.Decisions, d)
		}
	}
	return r
}

// Fold returns the posts as the Thread tab shows them.
func Fold(t Thread) []Entry {
	var entries []Entry
	for _, p := range t.Posts {
		entries = append(entries, Entry{Post: p})
	}
	return entries
}
