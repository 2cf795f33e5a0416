package screen

import (
	"os"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
)

// Keyboard is a terminal's input that remembers what arrived together. Bubble
// Tea cuts a paste without brackets at its spaces, so that "I think" begins with the key I.
type Keyboard struct {
	*os.File
	burst atomic.Value
	more  bool // the last read held text and filled its buffer
}

// Read reads from the terminal.
func (k *Keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	if !k.more {
		k.burst.Store(ansi.Strip(string(p[:n])))
	}
	k.more = n == len(p) && k.Burst() != ""
	return n, err
}

// Burst returns the characters that arrived with the latest key, without escape
// sequences. Of a text that takes several reads, it returns the start.
func (k *Keyboard) Burst() string {
	burst, _ := k.burst.Load().(string)
	return burst
}
