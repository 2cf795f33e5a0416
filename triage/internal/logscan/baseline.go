package logscan

import (
	"io"

	"github.com/gh-oncall/gh-oncall/triage/internal/plain"
)

// Baseline holds the lines of a passing log, in a fixed 2 MB.
type Baseline struct {
	bits []uint64 // a Bloom filter
}

const baselineBits = 1 << 24

// NewBaseline reads a passing log of the same job.
func NewBaseline(r io.Reader) (*Baseline, error) {
	b := &Baseline{bits: make([]uint64, baselineBits/64)}
	lines := newLineReader(r)
	for lines.next() {
		for _, bit := range baselineSlots(string(lines.text)) {
			b.bits[bit/64] |= 1 << (bit % 64)
		}
	}
	if lines.err != nil {
		return nil, lines.err
	}
	return b, nil
}

// has reports whether the passing log had the line, numbers and spacing aside.
func (b *Baseline) has(line string) bool {
	if b == nil {
		return false
	}
	for _, bit := range baselineSlots(line) {
		if b.bits[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}

// baselineSlots hashes a line with FNV-1a. Numbers count only as zero or not,
// so that durations match and "0 failed" does not excuse "2 failed".
func baselineSlots(line string) [3]uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	hash := uint64(offset)
	line = plain.Redact(line)
	for i := 0; i < len(line); i++ {
		c := line[i]
		if isDigit(c) {
			start := i
			for i+1 < len(line) && (isDigit(line[i+1]) || line[i+1] == '.') {
				i++
			}
			if i > start || c != '0' {
				c = '1'
			}
		}
		if c != ' ' && c != '\t' {
			hash = (hash ^ uint64(c)) * prime
		}
	}
	return [3]uint64{hash % baselineBits, hash >> 20 % baselineBits, hash >> 40}
}
