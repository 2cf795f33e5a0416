package logscan

// automaton finds many literals in one pass, ignoring ASCII case (Aho-Corasick).
// It is what keeps the rules' regular expressions off nearly every line.
// "\n" in a literal stands for the start or the end of the text.
type automaton struct {
	class   [256]uint8
	next    []uint32   // by state + class; states are multiples of classes
	matches [][]uint16 // by state / classes: the literals that end there
}

const (
	classes    = 112     // more than the distinct bytes of all literals
	matchesBit = 1 << 31 // set in next when the state has matches
)

type hit struct {
	literal int
	end     int // in the text; one past it for a literal that ends in "\n"
}

func newAutomaton(literals []string) *automaton {
	states := 1
	for _, literal := range literals {
		states += len(literal)
	}
	a := &automaton{next: make([]uint32, classes, states*classes), matches: make([][]uint16, 1, states)}
	used := uint8(0)
	for id, literal := range literals {
		state := uint32(0)
		for _, c := range []byte(literal) {
			if a.class[c] == 0 {
				used++
				a.class[c] = used
				if isLetter(c) {
					a.class[c^0x20] = used
				}
			}
			edge := state + uint32(a.class[c])
			if a.next[edge] == 0 {
				a.next[edge] = uint32(len(a.next))
				a.next = a.next[:len(a.next)+classes]
				a.matches = append(a.matches, nil)
			}
			state = a.next[edge]
		}
		a.matches[state/classes] = append(a.matches[state/classes], uint16(id))
	}
	a.link(uint32(used))
	return a
}

// link turns the trie into a complete transition table, breadth first.
func (a *automaton) link(used uint32) {
	fallback := make([]uint32, len(a.matches))
	for queue := []uint32{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		for class := range used + 1 {
			var shorter uint32
			if state != 0 {
				shorter = a.next[fallback[state/classes]+class]
			}
			child := a.next[state+class]
			if child == 0 {
				a.next[state+class] = shorter
				continue
			}
			shorter &^= matchesBit
			fallback[child/classes] = shorter
			a.matches[child/classes] = append(a.matches[child/classes], a.matches[shorter/classes]...)
			if len(a.matches[child/classes]) > 0 {
				a.next[state+class] |= matchesBit
			}
			queue = append(queue, child)
		}
	}
}

// find appends the literals in text to hits.
func (a *automaton) find(text string, hits []hit) []hit {
	return a.findAround(text, 0, 0, hits)
}

// findAround is find without the literals that touch text[from:to].
func (a *automaton) findAround(text string, from, to int, hits []hit) []hit {
	edge := uint32(a.class['\n'])
	state, hits := a.run(a.next[edge], text[:from], 0, hits)
	if from < to {
		state = 0
	}
	state, hits = a.run(state, text, to, hits)
	return a.collect(hits, a.next[state+edge]&^matchesBit, len(text)+1)
}

func (a *automaton) run(state uint32, text string, start int, hits []hit) (uint32, []hit) {
	next, class := a.next, &a.class
	for i := start; i < len(text); i++ {
		if state = next[state+uint32(class[text[i]])]; state&matchesBit != 0 {
			state &^= matchesBit
			hits = a.collect(hits, state, i+1)
		}
	}
	return state, hits
}

func (a *automaton) collect(hits []hit, state uint32, end int) []hit {
	for _, id := range a.matches[state/classes] {
		hits = append(hits, hit{int(id), end})
	}
	return hits
}
