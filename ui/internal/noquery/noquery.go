// Package noquery keeps Bubble Tea's init from asking the terminal for its
// background, which blocks for five seconds on a silent terminal and swallows
// type-ahead on any other. It must import nothing but os: that is what makes Go
// initialise it before Bubble Tea.
package noquery

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. Call it before anything reads the environment.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
