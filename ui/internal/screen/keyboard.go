package screen

import (
	"bytes"
	"os"
	"sync/atomic"
	"unicode"
)

// Keyboard is a terminal's input that notices a paste without brackets. Bubble
// Tea cuts such text at its spaces, so that "I think" begins with the key I.
type Keyboard struct {
	*os.File
	pasting atomic.Bool
	more    bool // the last read filled its buffer
}

// Read reads from the terminal.
func (k *Keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	k.pasting.Store(k.more && k.pasting.Load() || isText(p[:n]))
	k.more = n == len(p)
	return n, err
}

// Pasting reports whether the latest keys came faster than anyone types.
func (k *Keyboard) Pasting() bool { return k.pasting.Load() }

// isText reports whether one read holds several visible characters, or one and
// a line end. An escape means special keys, or a paste that has its brackets;
// one character a few times is a key held down.
func isText(read []byte) bool {
	if bytes.IndexByte(read, '\x1b') >= 0 || len(read) > 0 && bytes.Count(read, read[:1]) == len(read) && len(read) < 16 {
		return false
	}
	visible := 0
	for _, r := range string(read) {
		if unicode.IsGraphic(r) && !unicode.IsSpace(r) {
			visible++
		}
	}
	return visible > 1 || visible == 1 && bytes.ContainsAny(read, "\r\n")
}
