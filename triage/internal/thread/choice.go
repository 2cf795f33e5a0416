package thread

import (
	"slices"
	"strings"
)

// The wording that tells alternatives from other lists.
const (
	asking phrases = "pick one|choose one|select one|tick one|check one|pick between|choose between|decide between|choice between|choose from|" +
		"please pick|please choose|please decide|pick a|pick an|choose a|choose an|pick exactly|choose exactly|tick the|tick exactly|your pick|your call|" +
		"which of|which option*|which approach|which way|which direction|which path|which route|which one|which do|which would|which should|" +
		"decision needed|decision required|decision requested|needs a decision|need a decision|needs decision|decision to make|open decision|decision point|" +
		"human decision|maintainer decision|your decision|decision for|direction call|direction needed|need direction|needs direction|to decide|" +
		"how to proceed|mutually exclusive|please vote|vote with|vote for|vote by|cast your|reply with|either of these|either of the following|choose|pick whichever|torn between|any one is enough|one is enough|one will do|either path|either fix|either route|either change|either approach"
	offering phrases = "options|choices|alternatives|approaches|possibilities|ways forward|ways out|ways to|ways we|ways of|could be handled|can be handled|could be fixed|could be resolved|could be solved|the forks|paths forward|" +
		"two ways|three ways|four ways|few ways|2 ways|3 ways|two paths|three paths|two routes|three routes|two directions|three directions|" +
		"one of these|one of the following|one of two|one of three|any of these|any of the following|any one of|" +
		"possible fix*|possible solution*|possible direction*|possible remed*|possible mitigation*|possible resolution*|possible path*|" +
		"potential fix*|potential solution*|potential direction*|candidate fix*|candidate solution*|candidate direction*|proposed solutions|" +
		"two candidates|three candidates|some ideas|few ideas|of ideas|two solutions|three solutions|alternative fix*|alternative solution*|choice is|the choice"
	// A word for a decision asks for one when it stands beside a word for its being owed.
	judgement phrases = "decision|decide|ruling|judgement|judgment|human call|owners call|maintainer call|maintainers call|the call|choice|choose|input required|input needed|your input|guidance|steer|verdict|preference|dilemma|tie break*|direction"
	owed      phrases = "need*|require*|request*|want*|await*|pending|open|owner*|maintainer*|human|operator|reviewer|your*|you|someone|before us|to make|to take|to be made|must|have to|has to"
	rendered  phrases = "made|was|were|per|following|after|once|taken|recorded|decided|implement*|affects|no|not|when|call to|call stack|call site*"
	// counted and then ways is an offer: "two remedies".
	counted phrases = "two|three|four|five|2|3|4|several|few|couple of|possible|viable|competing|available"
	ways    phrases = "remedies|courses|avenues|strategies|routes|paths|resolutions|workarounds|mitigations|directions|designs|exits|outs"
	hinting phrases = "solutions|fixes|suggested fix|proposed fix|proposal*|ideas|remedies|candidates|decision|direction*|could|possible next steps|trade off*|tradeoff*"
	// chores yield to a word that offers a choice; notChoices do not.
	chores phrases = "step*|to do|todo*|task*|checklist|action item*|action required|actions|criteria|done when|definition of done|plan|recommendations|" +
		"findings|observations|tried|so far|changes|summary|evidence|pros|cons|in order|follow up*|scope|requirements|problems|symptoms|impact|remaining"
	notChoices phrases = "reproduce|repro|causes|caused by|hypothes*|explanations|reasons|questions|decisions|things to decide|all of the|all of these|each of|both of|" +
		"commands|config option*|configuration option*|cli option*|line option*|compiler option*|build option*|following options are|" +
		"supported option*|options used|these options are|options were|options added|flags|settings|ways to trigger|ways to hit|ways to see|ways to break|ways to fail|fails in|fail in|ways it|ways this"
	// mentioning speaks of options, or of a tool's settings, without offering any.
	mentioning phrases = "both options|either option|neither option|on the options|about the options|adds|added|supports|accepts|exposes|introduces"
	past       phrases = "considered|rejected|ruled out|discarded|tried|dismissed|evaluated"
	surveying  phrases = "why|affected|you using|you use|have you|did you|are you|to be done|left|remain*|happen*|changed|broke*|fail*|wrong|we know|checked|need to do|missing|done"
	wishing    phrases = "should|shall|do we|do you want|would you|you prefer|we want|want me|prefer*|what now|best|proceed|way forward"
	inviting   phrases = "which of|which option*|which approach|which way|which direction|which path|which route|which one|which do|which would|which should|which is|" +
		"which you|which we|know which|me which|say which|pick one|choose one|please pick|please choose|your call|your pick|any preference|a preference|your preference|reply with|" +
		"to decide|needs a decision|decision needed|i lean|im leaning|leaning toward*|my vote|either way works|open to either|fine with either|happy with either|either works|either would|any of these|one of these|one of the above"
)

// convincing is the evidence at which items count as options.
const convincing = 3

// choice returns the options that a post offers, or nil. In a report, only an
// explicit question makes a list a choice.
func (d *document) choice(offers []*offer, title string, report bool) *offer {
	var best *offer
	most, titled := convincing-1, wordsOf(title).has("decision|decide|choose|rfc|which") || isQuestion(title)
	for _, o := range offers {
		if !o.plausible() || best != nil && d.within(o, best) {
			continue
		}
		before, after := d.introEvidence(o), d.outroEvidence(o)
		evidence := [...]int{listed: 0, lettered: 1, named: 3}[o.layout] + before + after + d.itemEvidence(o)
		if titled && before >= 0 {
			evidence++
		}
		o.asked = before >= convincing || after >= convincing
		// A list must be clearly better to displace an earlier one, which it often only sums up.
		if evidence > most && (!report || before > convincing || after >= convincing) {
			best, most = o, evidence+2
		}
	}
	if best == nil && !report {
		return d.inlineChoice()
	}
	return best
}

func (o *offer) plausible() bool {
	const most = 12
	return len(o.options) >= 2 && len(o.options) <= most && o.start <= 1 &&
		!slices.ContainsFunc(o.options, func(option Option) bool { return option.Text == "" })
}

// within reports whether o is a detail of one of outer's options.
func (d *document) within(o, outer *offer) bool {
	last := outer.lines[len(outer.lines)-1]
	return o.top > outer.top && (o.top <= last+1 && o.layout != named || d.lines[o.top].depth > d.lines[last].depth && o.layout < outer.layout)
}

// introEvidence weighs what leads into the items: the nearest words that say anything win.
func (d *document) introEvidence(o *offer) int {
	hint, depth := 0, d.lines[o.top].depth
	for i, blocks := o.top-1, 0; i >= 0 && blocks < 4; blocks++ {
		l := d.lines[i]
		if l.depth >= max(depth, 1) && d.lines[o.top].kind == item {
			break // the end of another list
		}
		text, first := d.paragraphTo(i)
		if l.kind == row {
			i = first - 1
			continue
		}
		if k, _, keyed := lineKey(d.lines[first]); keyed && k.noun != "" {
			return -1 // the details of an option
		}
		if blocks == 0 && o.layout == listed && strings.HasSuffix(text, ":") && wordsOf(text).tail(2).starts("option|approach") && len(wordsOf(text).tail(1)) == len(" a ") {
			return -1 // "To build option A:"
		}
		for n, sentence := range slices.Backward(sentences(text)) {
			evidence := cue(sentence, o.layout)
			nearest := blocks == 0 && strings.HasSuffix(text, sentence)
			if evidence >= convincing && (blocks == 0 || len(sentence) < 120) || evidence < 0 && (nearest || l.kind == heading) {
				return evidence
			}
			if nearest || l.kind == heading && n == 0 {
				hint = max(hint, evidence)
			}
		}
		if l.kind == heading && (o.layout == listed || blocks > 0) || l.kind == item {
			break
		}
		i = first - 1
	}
	return hint
}

// paragraphTo returns the paragraph that ends at a line, and its first line.
func (d *document) paragraphTo(last int) (text string, first int) {
	text, first = d.lines[last].text, last
	for first > 0 && first > last-maxWrapped && d.lines[first-1].block == d.lines[last].block {
		first--
		if above := d.lines[first]; above.bold == above.text {
			text = above.text + ". " + text
		} else {
			text = above.text + " " + text
		}
	}
	return text, first
}

// cue weighs one sentence before a list: above convincing if it asks for a choice.
func cue(sentence string, layout layout) int {
	w, question := wordsOf(sentence), isQuestion(sentence)
	_, end := w.find(notChoices)
	if end >= 0 && !w[end:].has("options|choices|be handled|be fixed|be resolved|be solved") && !w.has("pick one|choose one|which") || w.tail(2).starts("if|when|because") || w.tail(1).is("if|when|because") {
		if layout == named {
			return 0
		}
		return -convincing
	}
	// In a long sentence, "options" and "either" are as likely about something else.
	near := w
	if !strings.HasSuffix(sentence, ":") && !question && w.count() > 16 {
		near = w.tail(8)
	}
	switch {
	case w.has("takes|follows|goes through") && w.has(ways) && !near.has(asking):
		return 0 // how something works
	case near.has(asking) && !w.starts("when|once|after"), w.tail(2).has("either") && !w.tail(3).has("in either|for either|on either"), w.tail(2).is("one of|whether we|whether to"), question && w.has(wishing) && (!w.has(surveying) || w.has("do you want|would you like|should happen")),
		owesDecision(w) && (strings.HasSuffix(sentence, ":") || w.count() <= 6):
		return convincing + 1
	case w.has("options considered|considered options"):
		return 2
	case w.has(past) && !w.has("remain*|left|leaves|now|so"), w.has(offering) && w.has(mentioning):
		return 0
	case near.has(offering) && !w.has("one of the tests|one of our|one of them|one of its|no options") && (!w.has("in one of") || w.has("ways")),
		countsWays(near) && !w.has("all|both|affected|broken|fail*"),
		w.tail(2).has("could|can|might") && w.tail(4).has("we|i|you"),
		strings.HasSuffix(sentence, ":") && w.has("we could do|we can do|we could try|we could go|we could take") && !w.has("following"):
		return convincing
	case question && !w.has(surveying):
		return 2
	case near.has(chores) && layout != named && !w.has("possible next steps"):
		return -convincing
	case near.has(hinting):
		return 1
	}
	return 0
}

func owesDecision(w words) bool {
	return w.has(judgement) && w.has(owed) && !w.has(rendered) && (!w.has(chores) || w.has("decision|ruling|choice"))
}

func countsWays(w words) bool {
	start, _ := w.find(ways)
	if start < 0 {
		start, _ = w.find("things to do|things we could|things to try")
		return start > 0 && w[:start].tail(1).is("reasonable|sensible|possible|plausible|different")
	}
	return w[:start].tail(2).has(counted)
}

// outroEvidence looks for a question about the items before another list starts.
func (d *document) outroEvidence(o *offer) int {
	last := o.lines[len(o.lines)-1]
	end, hint := d.lines[last], 0
	for _, l := range d.lines[last+1 : min(len(d.lines), last+16)] {
		switch {
		case l.kind == item && l.depth <= end.depth, l.kind == headerRow && o.layout == listed,
			end.kind == row && l.kind == item, l.kind == heading && wordsOf(l.text).has(offering):
			return hint
		case l.depth > 0 && l.block != end.block || l.kind == row:
			continue
		}
		w := wordsOf(l.text)
		if strings.HasSuffix(l.text, ":") && w.has(offering+"|"+asking) {
			return hint // it leads into other items
		}
		if w.is("recommendation|recommended|my recommendation") || w.tail(4).has("thoughts|wdyt|what do you think|opinions") && isQuestion(l.text) {
			hint = 2
		}
		if w.has(inviting) && (!w.has("which is|which would|which should|which we|which you|which one") || strings.Contains(l.text, "?") || w.has("know which|me which|say which")) ||
			o.keyed && favours(l.text, o.options) || invites(l.text, o) {
			return convincing
		}
	}
	return hint
}

// invites recognises "Owner to choose", "Which gets funded?" and "Answer with 1 or 2".
func invites(text string, o *offer) bool {
	return slices.ContainsFunc(sentences(text), func(sentence string) bool {
		w := wordsOf(sentence)
		if w.count() <= 8 && (owesDecision(w) || isQuestion(sentence) && w.starts("which") && !w.has(surveying+"|you")) {
			return true
		}
		if !o.keyed || !w.has("or") {
			return false
		}
		w = withReferences(sentence, o.options)
		start, end := w.find("or")
		return start > 0 && w[:start].tail(1).has(reference) && w[end:].head(1).has(reference) && !w.has("step*|item*|if|fail*")
	})
}

// favours recognises "I would pick 2" and "Recommendation: option B".
func favours(text string, options []Option) bool {
	w := withReferences(text, options)
	_, end := w.find("recommend*|prefer*|suggest*|lean*|pick|go with|going with|go for|favo*|chose|choose|reply|decision")
	return end >= 0 && w[end:].head(3).has(reference) || w.has(reference) && wordsOf(text).has("option")
}

// itemEvidence weighs the items' own wording.
func (d *document) itemEvidence(o *offer) int {
	var questions, joined, tagged, sequels, settings int
	for i, option := range o.options {
		w, last := wordsOf(option.Text), i == len(o.options)-1
		if w.starts("whether|decide|confirm|how|what|which|who|when|should|do we|is|are") && (strings.Contains(option.Text, "?") || w.starts("whether|decide|confirm")) {
			questions++
		}
		if i > 0 && w.starts("or|alternatively") || !last && (strings.HasSuffix(lowerASCII(option.Text), " or") || wordsOf(d.lines[max(0, o.lines[i+1]-1)].text).is("or")) {
			joined++
		}
		if lower := strings.ToLower(option.Text); strings.Contains(lower, "(recommended") || strings.Contains(lower, "(preferred") || w.starts("do nothing|status quo") {
			tagged++
		}
		if i > 0 && w.starts("then|finally|after that|afterwards|next") || !last && w.tail(1).is("and") {
			sequels++
		}
		if l := d.lines[o.lines[i]]; !o.keyed && strings.HasPrefix(option.Text, "-") || isRemark(option.Text) || l.code && strings.HasPrefix(l.text, "@") {
			settings++
		}
	}
	switch half := (len(o.options) + 1) / 2; {
	case !o.keyed && settings == len(o.options):
		return -3 * convincing
	case joined > 0:
		return convincing
	case o.layout != named && (questions >= max(half, 2) || settings >= half || sequels > 0):
		return -3 * convincing
	}
	return min(tagged, 1) * 2
}

// request returns the sentence in which a post asks for a direction, or "".
func (d *document) request() string {
	const requests phrases = "direction call|needs a decision|need a decision|decision needed|decision is needed|decision required|decision is required|" +
		"please decide|needs a human decision|needs a maintainer decision|need your decision|needs your decision|awaiting a decision|awaiting your decision|" +
		"waiting for a decision|waiting on a decision|how should we proceed|how do you want to proceed|how would you like to proceed|need direction|needs direction"
	for _, l := range d.lines {
		if lower := strings.ToLower(l.text); !strings.Contains(lower, "deci") && !strings.Contains(lower, "direction") && !strings.Contains(lower, "proceed") {
			continue
		}
		for _, sentence := range sentences(l.text) {
			w := wordsOf(sentence)
			start, end := w.find(requests)
			if start < 0 || w[:start].tail(4).has("no|not|never|without|doesnt|dont|if|whether") || w[end:].head(3).has("no|none|was|answered|made") {
				continue
			}
			// Speaking of a direction call is not yet asking for one.
			if w[start:end] != "direction call" || w.count() <= 4 || w[:start].tail(4).has("need*|request*|require*|await*|asking|waiting|please|make") {
				return sentence
			}
		}
	}
	return ""
}
