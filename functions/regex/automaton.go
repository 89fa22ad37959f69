package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
)

const (
	// searching is the node that has matched nothing yet. It consumes any character.
	searching = 0
	// matched is the target of a path that ends a match.
	matched = 1<<32 - 1
	// mostWork bounds the steps of compiling, and so a program's size.
	mostWork = 1 << 23
)

// An automaton has a node for each instruction that consumes a character.
type automaton struct {
	*alphabet
	// closures has, for each node and the kinds before and after a place, the place in paths of where it can go from there.
	closures []uint32
	// paths has lists: a count, then in order of preference each target and its tags. Bit 2g of the tags is set if the
	// path enters group g, and the next if it leaves it.
	paths []uint32
	// accepts has a bitmap of stride words for each node: the classes that it consumes.
	accepts []uint32
	stride  int
}

func (a *automaton) nodes() int { return len(a.accepts) / a.stride }

func (a *automaton) consumes(node, class uint32) bool {
	return a.accepts[int(node)*a.stride+int(class/32)]>>(class%32)&1 != 0
}

func (a *automaton) closure(node, before, after uint32) []uint32 {
	list := a.paths[a.closures[(node*kinds+before)*kinds+after]:]
	return list[1 : 1+2*list[0]]
}

// newAutomaton is false if the pattern is too large.
func newAutomaton(code *syntax.Prog, inWords []rune, skipped int) (*automaton, bool) {
	const mostInstructions = 1 << 17
	if len(code.Inst) > mostInstructions {
		return nil, false
	}
	a := &automaton{alphabet: newAlphabet(code, inWords), paths: []uint32{0}}
	a.stride = len(a.samples)/32 + 1
	if len(code.Inst)*a.stride > mostWork/4 {
		return nil, false
	}
	w := walk{code: code, skipped: skipped, nodeOf: make([]uint32, len(code.Inst)), visited: make([]int, len(code.Inst))}
	a.addNode(func(rune) bool { return true })
	entries := []uint32{uint32(code.Start)}
	for pc := range code.Inst {
		if inst := &code.Inst[pc]; len(inst.Rune) > 0 {
			w.nodeOf[pc], entries = uint32(len(entries)), append(entries, inst.Out)
			a.addNode(inst.MatchRune)
		}
	}

	anchored, places := code.StartCond()&syntax.EmptyBeginText != 0, map[string]uint32{}
	used := slices.Compact(slices.Sorted(slices.Values(append([]uint32{kindOther}, a.kindOf...))))
	a.closures = make([]uint32, len(entries)*kinds*kinds)
	for node, entry := range entries {
		for _, before := range used {
			for _, after := range used {
				list := w.closure(entry, syntax.EmptyOpContext(kindSamples[before], kindSamples[after]), node == searching, anchored)
				if w.steps > mostWork {
					return nil, false
				}
				name := strings.Clone(key(list))
				if places[name] == 0 {
					places[name] = uint32(len(a.paths))
					a.paths = append(append(a.paths, uint32(len(list)/2)), list...)
				}
				a.closures[(uint32(node)*kinds+before)*kinds+after] = places[name]
			}
		}
	}
	return a, true
}

func (a *automaton) addNode(consumes func(rune) bool) {
	bitmap := make([]uint32, a.stride)
	for class, r := range a.samples {
		if consumes(r) {
			bitmap[class/32] |= 1 << (class % 32)
		}
	}
	a.accepts = append(a.accepts, bitmap...)
}

// write lays out the automaton for a search without a DFA. The paths follow the closures.
func (a *automaton) write(out *image) {
	(*out)[atWidth] = uint32(a.nodes())
	out.section(atAccepts, a.accepts...)
	out.section(atClosures)
	first := uint32(len(*out) + len(a.closures))
	for _, place := range a.closures {
		*out = append(*out, first+place)
	}
	*out = append(*out, a.paths...)
}

// A walk follows the instructions that consume nothing.
type walk struct {
	code    *syntax.Prog
	skipped int
	nodeOf  []uint32
	visited []int // the round in which each instruction was last seen
	round   int
	steps   int
	holds   syntax.EmptyOp
	list    []uint32
}

// closure lists targets and tags. It is valid until the next call.
func (w *walk) closure(pc uint32, holds syntax.EmptyOp, first, anchored bool) []uint32 {
	w.round, w.holds, w.list = w.round+1, holds, w.list[:0]
	if !first {
		w.follow(pc, 0)
	} else if w.follow(pc, 1); !anchored {
		w.list = append(w.list, searching, 0)
	}
	return w.list
}

func (w *walk) follow(pc, tags uint32) {
	for w.visited[pc] != w.round {
		w.visited[pc] = w.round
		w.steps++
		switch inst := &w.code.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			w.follow(inst.Out, tags)
			pc = inst.Arg
		case syntax.InstCapture:
			if bit := int(inst.Arg) - 2*w.skipped; bit >= 2 && bit/2 <= Tracked {
				tags |= 1 << bit
			}
			pc = inst.Out
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^w.holds == 0 {
				pc = inst.Out
			}
		case syntax.InstNop:
			pc = inst.Out
		case syntax.InstMatch:
			w.list = append(w.list, matched, tags|2)
		default:
			if len(inst.Rune) > 0 {
				w.list = append(w.list, w.nodeOf[pc], tags)
			}
		}
	}
}
