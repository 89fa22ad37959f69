package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"
	"unsafe"
)

// A program is 32-bit words. It starts with these, which cuda/regex.cuh repeats. Places count words from the start.
const (
	atClasses  = iota // how many classes there are; the last stands for the end of the text
	atWidth           // the longest list of nodes that a search may keep
	atGroups          // how many groups the pattern has
	atGlobal          // 1 if a replacement is of every match
	atRanges          // the place of the classes beyond ASCII: a count, then each range's first character and class
	atKinds           // the place of each class's kind
	atTable           // the place of the DFA's cells, or 0 if there is none
	atActions         // the place of the DFA's actions
	atClosures        // without a DFA, the place of each node's 16 closures, by the kinds before and after
	atAccepts         // without a DFA, the place of each node's bitmap of classes
	atStarts          // the DFA's first state, for each kind of character before the search
	atASCII    = atStarts + kinds
	headerSize = atASCII + 128
)

// Tracked is how many groups a program can report, besides the whole match.
const Tracked = 15

// Spec says what to compile.
type Spec struct {
	Pattern                  string
	FoldCase, Literal, DotNL bool
	Global                   bool // a replacement is of every match
	Whole                    bool // only the whole text may match
	Test                     bool // only whether there is a match is wanted, which takes fewer states
	// Skipped groups are not numbered, so that later ones can be among those Tracked.
	Skipped int
	// Brief spares building a DFA, for a pattern that may serve only one row.
	Brief bool
}

// Program is a compiled pattern.
type Program string

func (p Program) words() []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.StringData(string(p)))), len(p)/4)
}

// Groups is how many groups the pattern has.
func (p Program) Groups() int { return int(p.words()[atGroups]) }

// HasDFA reports whether Test may be called, given that the Spec asked for it.
func (p Program) HasDFA() bool { return p.words()[atTable] != 0 }

// recent spares compiling again, for a query is expanded several times and a column of patterns repeats itself.
var recent struct {
	sync.Mutex
	programs map[Spec]Program
	bytes    int
}

// Compile's error says what is wrong with the pattern.
func Compile(spec Spec) (Program, error) {
	const mostBytes = 4 << 20
	recent.Lock()
	p, ok := recent.programs[spec]
	recent.Unlock()
	if ok {
		return p, nil
	}
	p, err := compile(spec)
	if err != nil {
		return "", err
	}
	spec.Pattern = strings.Clone(spec.Pattern) // it may lie in a column
	recent.Lock()
	defer recent.Unlock()
	if recent.programs == nil || recent.bytes > mostBytes {
		recent.programs, recent.bytes = map[Spec]Program{}, 0
	}
	recent.programs[spec] = p
	recent.bytes += len(p) + len(spec.Pattern)
	return p, nil
}

// Plain is the text that a pattern stands for, if matching it is only searching for that.
func Plain(spec Spec) (string, bool) {
	tree, err := parse(spec)
	if err != nil || tree.Op != syntax.OpLiteral || tree.Flags&syntax.FoldCase != 0 {
		return "", false
	}
	return string(tree.Rune), true
}

func parse(spec Spec) (*syntax.Regexp, error) {
	flags := syntax.Perl
	for flag, set := range map[syntax.Flags]bool{syntax.FoldCase: spec.FoldCase, syntax.Literal: spec.Literal, syntax.DotNL: spec.DotNL} {
		if set {
			flags |= flag
		}
	}
	tree, err := syntax.Parse(spec.Pattern, flags)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s in `%.80s`", bad.Code, bad.Expr)
	}
	if err == nil && spec.Whole {
		tree = &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{{Op: syntax.OpBeginText}, tree, {Op: syntax.OpEndText}}}
	}
	return tree, err
}

func compile(spec Spec) (Program, error) {
	tree, err := parse(spec)
	if err != nil {
		return "", err
	}
	code, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return "", err
	}
	a, ok := newAutomaton(code, wordCharacters(tree), spec.Skipped)
	if !ok {
		return "", errors.New("the pattern is too large")
	}
	out := image(make([]uint32, headerSize))
	out[atGroups] = uint32(tree.MaxCap())
	if spec.Global {
		out[atGlobal] = 1
	}
	a.alphabet.write(&out)
	if spec.Brief || !writeDFA(&out, a, spec.Test) {
		a.write(&out)
	}
	return Program(unsafe.String((*byte)(unsafe.Pointer(&out[0])), 4*len(out))), nil
}

// An image is a program while it is written.
type image []uint32

// section appends words, and notes their place in the header.
func (m *image) section(at int, words ...uint32) {
	(*m)[at] = uint32(len(*m))
	*m = append(*m, words...)
}

// key lets a list of words index a map.
func key[T uint32 | rune](words []T) string {
	return string(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words)))
}
