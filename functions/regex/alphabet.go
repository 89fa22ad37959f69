package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// The kinds of character that ^, $ and \b tell apart.
const (
	kindEdge = iota // the start or end of the text
	kindNewline
	kindWord
	kindOther
	kinds
)

// kindSamples has a character of each kind, as syntax.EmptyOpContext takes them.
var kindSamples = [kinds]rune{-1, '\n', 'a', ' '}

// An alphabet divides the characters into classes.
type alphabet struct {
	starts  []rune   // of ranges of characters, in order
	classOf []uint32 // for each range
	samples []rune   // a character of each class
	kindOf  []uint32 // for each class, and then for the end of the text
}

// rangesOf lists the first and last character of each range that an instruction consumes.
func rangesOf(inst *syntax.Inst) []rune {
	if len(inst.Rune) != 1 {
		return inst.Rune
	}
	first := inst.Rune[0]
	ranges := []rune{first, first}
	for r := unicode.SimpleFold(first); r != first && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; r = unicode.SimpleFold(r) {
		ranges = append(ranges, r, r)
	}
	return ranges
}

// wordCharacters gives the ranges that \b takes for parts of words: ASCII's, or the class in a group named word_characters.
func wordCharacters(tree *syntax.Regexp) []rune {
	for pending := []*syntax.Regexp{tree}; len(pending) > 0; pending = append(pending[1:], pending[0].Sub...) {
		if t := pending[0]; t.Name == "word_characters" && t.Sub[0].Op == syntax.OpCharClass {
			return t.Sub[0].Rune
		}
	}
	return []rune("09AZ__az")
}

func newAlphabet(code *syntax.Prog, inWords []rune) *alphabet {
	sets, asserted := map[string][]rune{}, syntax.EmptyOp(0)
	for i := range code.Inst {
		inst := &code.Inst[i]
		if inst.Op == syntax.InstEmptyWidth {
			asserted |= syntax.EmptyOp(inst.Arg)
		}
		ranges := rangesOf(inst)
		sets[key(ranges)] = ranges
	}
	lines, words := asserted&(syntax.EmptyBeginLine|syntax.EmptyEndLine) != 0, asserted&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
	if lines {
		sets["lines"] = []rune("\n\n")
	}
	if words {
		sets["words"] = inWords
	}

	a := &alphabet{starts: []rune{0, utf8.RuneSelf}}
	for _, ranges := range sets {
		for i, r := range ranges {
			a.starts = append(a.starts, r+rune(i%2))
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.DeleteFunc(slices.Compact(a.starts), func(r rune) bool { return r > unicode.MaxRune })

	numbers := map[int]uint32{}
	for i, part := range a.divide(sets) {
		if _, ok := numbers[part]; !ok {
			r, kind := a.starts[i], uint32(kindOther)
			if lines && r == '\n' {
				kind = kindNewline
			} else if at, atEnd := slices.BinarySearch(inWords, r); words && (atEnd || at%2 == 1) {
				kind = kindWord
			}
			numbers[part], a.samples, a.kindOf = uint32(len(a.samples)), append(a.samples, r), append(a.kindOf, kind)
		}
		a.classOf = append(a.classOf, numbers[part])
	}
	a.kindOf = append(a.kindOf, kindEdge)
	return a
}

// divide gives two ranges the same number if each set has both or neither.
func (a *alphabet) divide(sets map[string][]rune) []int {
	parts, count := make([]int, len(a.starts)), 0
	for _, ranges := range sets {
		inside := map[int]int{}
		for pair := range slices.Chunk(ranges, 2) {
			for i, _ := slices.BinarySearch(a.starts, pair[0]); i < len(parts) && a.starts[i] <= pair[1]; i++ {
				if inside[parts[i]] == 0 {
					count++
					inside[parts[i]] = count
				}
				parts[i] = inside[parts[i]]
			}
		}
	}
	return parts
}

func (a *alphabet) write(out *image) {
	var beyond []uint32
	for i, start := range a.starts {
		for r := start; r < utf8.RuneSelf && r < a.starts[i+1]; r++ {
			(*out)[atASCII+r] = a.classOf[i]
		}
		if start == utf8.RuneSelf || start > utf8.RuneSelf && a.classOf[i] != a.classOf[i-1] {
			beyond = append(beyond, uint32(start), a.classOf[i])
		}
	}
	(*out)[atClasses] = uint32(len(a.kindOf))
	out.section(atRanges, slices.Insert(beyond, 0, uint32(len(beyond)/2))...)
	out.section(atKinds, a.kindOf...)
}
