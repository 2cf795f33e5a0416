package sim

import "time"

// Demo returns the repository acme/mesh.
func Demo(_ time.Time, now func() time.Time) *Server { return New("acme/mesh", now) }
