package regex

import "unicode/utf8"

// Span is where a group matched, in bytes. Start is -1 if it took no part in the match.
type Span struct{ Start, End int32 }

var nowhere = Span{-1, -1}

// Of is the text that was matched.
func (g Span) Of(s string) string {
	if g.Start < 0 {
		return ""
	}
	return s[g.Start:g.End]
}

// tagged is the span after a path, whose lowest two tags are the group's.
func (g Span) tagged(tags uint32, at int) Span {
	if tags&1 != 0 {
		g.Start = int32(at)
	}
	if tags&2 != 0 {
		g.End = int32(at)
	}
	return g
}

// classAt gives the class of the character at an offset, which may be the end, and its size.
func classAt(p []uint32, s string, at int) (class uint32, size int) {
	if at == len(s) {
		return p[atClasses] - 1, 1
	}
	if s[at] < utf8.RuneSelf {
		return p[atASCII+int(s[at])], 1
	}
	r, size := utf8.DecodeRuneInString(s[at:])
	ranges := p[p[atRanges]+1:]
	lo := uint32(0)
	for hi := p[p[atRanges]]; hi-lo > 1; {
		if middle := (lo + hi) / 2; ranges[2*middle] <= uint32(r) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return ranges[2*lo+1], size
}

// skip runs the DFA over ASCII for as long as no action is due. It is the inner loop of most searches.
func skip(p, cells []uint32, s string, at int, row uint32) (int, uint32) {
	ascii := (*[utf8.RuneSelf]uint32)(p[atASCII:])
	for ; at < len(s) && s[at] < utf8.RuneSelf; at++ {
		cell := cells[row+ascii[s[at]]]
		if cell-1 >= halfWord-1 {
			break
		}
		row = cell
	}
	return at, row
}

// Test reports whether there is a match. The program must have been compiled for it, and have a DFA.
func (program Program) Test(s string) bool {
	p := program.words()
	cells, row := p[p[atTable]:], p[atStarts+kindEdge]
	for at := 0; row-1 < halfWord-1; {
		at, row = skip(p, cells, s, at, row)
		class, size := classAt(p, s, at)
		at, row = at+size, cells[row+class]
	}
	return row != 0
}

// Matcher searches with a program. The zero Matcher needs Use.
type Matcher struct {
	p     []uint32
	spans []Span
	nodes []uint32
}

// Use sets the program.
func (m *Matcher) Use(program Program) *Matcher {
	m.p = program.words()
	if width := int(m.p[atWidth]); len(m.spans) < 2*width {
		m.spans, m.nodes = make([]Span, 2*width), make([]uint32, 3*width)
	}
	return m
}

// Find gives a group of the first match that starts at or after an offset, and whether there is a match.
func (m *Matcher) Find(s string, from, group int) (Span, bool) {
	p, before := m.p, uint32(kindEdge)
	if from > 0 {
		_, size := utf8.DecodeLastRuneInString(s[:from])
		class, _ := classAt(p, s, from-size)
		before = p[p[atKinds]+class]
	}
	m.spans[0] = nowhere
	if p[atTable] == 0 {
		return m.simulate(s, from, before, 2*group)
	}
	best, found := nowhere, false
	cells, actions, now, next := p[p[atTable]:], p[p[atActions]:], m.spans, m.spans[p[atWidth]:]
	for at, row := from, p[atStarts+before]; row != 0; {
		at, row = skip(p, cells, s, at, row)
		class, size := classAt(p, s, at)
		cell := cells[row+class]
		if cell >= halfWord {
			action := actions[cell/halfWord:]
			if action[0] != 0 {
				best, found = now[action[0]-1].tagged(action[1]>>(2*group), at), true
			}
			for i := range action[2] {
				next[i] = now[action[3+2*i]].tagged(action[4+2*i]>>(2*group), at)
			}
			now, next = next, now
		}
		at, row = at+size, cell%halfWord
	}
	return best, found
}

// simulate does as the DFA would, working out each step as it comes.
func (m *Matcher) simulate(s string, at int, before uint32, shift int) (best Span, found bool) {
	p, width, stride := m.p, m.p[atWidth], (m.p[atClasses]+31)/32
	now, next, nodes, nextNodes, position := m.spans, m.spans[width:], m.nodes, m.nodes[width:], m.nodes[2*width:]
	best, nodes[0] = nowhere, searching
	for count := uint32(1); count > 0; {
		class, size := classAt(p, s, at)
		after, added := p[p[atKinds]+class], uint32(0)
	step:
		for i, node := range nodes[:count] {
			paths := p[p[p[atClosures]+(node*kinds+before)*kinds+after]:]
			for j := range paths[0] {
				target, tags := paths[1+2*j], paths[2+2*j]>>shift
				if target == matched {
					best, found = now[i].tagged(tags, at), true
					break step
				}
				known := position[target] < added && nextNodes[position[target]] == target
				if !known && p[p[atAccepts]+target*stride+class/32]>>(class%32)&1 != 0 {
					position[target], nextNodes[added], next[added] = added, target, now[i].tagged(tags, at)
					added++
				}
			}
		}
		now, next, nodes, nextNodes, count, before, at = next, now, nextNodes, nodes, added, after, at+size
	}
	return best, found
}
