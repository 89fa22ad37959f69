package jsontext

import (
	"strings"

	"github.com/gqe/gqe/functions/draft"
)

// A Step of a path picks among a value's children.
type Step struct {
	Kind StepKind
	// Name is a key as the path has it, with its escapes.
	Name  string
	Index int64
}

// StepKind says which fields of a Step matter.
type StepKind uint8

// The kinds of step. Those from AllMembers on are wildcards.
const (
	Invalid     StepKind = iota
	ByName               // Name
	ByQuoted             // Name, in which a backslash may escape a quote or a backslash
	ByIndex              // Index
	ByPointer            // Name, with ~0 and ~1, in an object; Index, unless it is negative, in an array
	AllMembers           // .*
	AllElements          // [*]
	Descendants          // .**
	Anywhere             // the first dot of ..name: the value and its descendants
)

// beyond is an index that no array has.
const beyond = 1 << 40

// Start is the offset of a path's first step. A path that starts with $ is a JSONPath, one that starts with / is a JSON
// Pointer, and any other is one key.
func Start(path string) int {
	if peek(path, 0) == '$' {
		return 1
	}
	return 0
}

// Next reads the step at an offset within a path, and gives the offset after it.
func Next(path string, at int) (Step, int) {
	switch {
	case path[0] == '/':
		name, _, _ := strings.Cut(path[at+1:], "/")
		index, end := readIndex(name, 0)
		if end == 0 || end < len(name) || end > 1 && name[0] == '0' {
			index = -1
		}
		return Step{Kind: ByPointer, Name: name, Index: index}, at + 1 + len(name)
	case path[0] != '$':
		return Step{Kind: ByName, Name: path}, len(path)
	case path[at] == '[':
		return nextIndex(path, at+1)
	case path[at] == '.':
		return nextName(path, at+1)
	}
	return Step{}, len(path)
}

func readIndex(s string, at int) (index int64, end int) {
	for ; peek(s, at)-'0' < 10; at++ {
		index = min(index*10+int64(s[at]-'0'), beyond)
	}
	return index, at
}

func nextIndex(path string, at int) (Step, int) {
	switch rest := path[at:]; {
	case strings.HasPrefix(rest, "*]"):
		return Step{Kind: AllElements}, at + 2
	case strings.HasPrefix(rest, "#]"):
		return Step{Kind: ByIndex, Index: beyond}, at + 2
	case strings.HasPrefix(rest, "#-"):
		at++
	}
	sign := int64(1)
	if peek(path, at) == '-' {
		sign, at = -1, at+1
	}
	index, end := readIndex(path, at)
	if end == at || peek(path, end) != ']' {
		return Step{}, len(path)
	}
	return Step{Kind: ByIndex, Index: sign * index}, end + 1
}

func nextName(path string, at int) (Step, int) {
	switch c := peek(path, at); {
	case c == '.' && peek(path, at+1) == '[':
		return Step{Kind: Anywhere}, at + 1
	case c == '.':
		return Step{Kind: Anywhere}, at
	case c == '*' && peek(path, at+1) == '*':
		return Step{Kind: Descendants}, at + 2
	case c == '*':
		return Step{Kind: AllMembers}, at + 1
	case c == '"':
		end := at + 1
		for ; end < len(path) && path[end] != '"'; end++ {
			if path[end] == '\\' {
				end++
			}
		}
		if end < len(path) && end > at+1 {
			return Step{Kind: ByQuoted, Name: path[at+1 : end]}, end + 1
		}
	case at < len(path) && c != '[':
		end := at + strings.IndexAny(path[at:]+".", ".[")
		return Step{Kind: ByName, Name: path[at:end]}, end
	}
	return Step{}, len(path)
}

// key is the step's name without escapes.
func (s Step) key() string {
	mark := byte('~')
	if s.Kind == ByQuoted {
		mark = '\\'
	}
	if s.Kind == ByName || strings.IndexByte(s.Name, mark) < 0 {
		return s.Name
	}
	return draft.String(func(w *draft.Writer) {
		for i := 0; i < len(s.Name); i++ {
			switch c, next := s.Name[i], peek(s.Name, i+1); {
			case c == mark && mark == '\\' && (next == '"' || next == '\\'):
				w.Byte(next)
				i++
			case c == mark && mark == '~' && next-'0' < 2:
				w.Byte("~/"[next-'0'])
				i++
			default:
				w.Byte(c)
			}
		}
	})
}

// Find is the value at a path in a document. It is false if the path is not valid, or has a wildcard.
func Find(document, path string) (string, bool) {
	v := Root(document)
	for at := Start(path); at < len(path); {
		var step Step
		switch step, at = Next(path, at); {
		case step.Kind == Invalid || step.Kind >= AllMembers:
			return "", false
		case step.Kind == ByIndex || step.Kind == ByPointer && step.Index >= 0 && peek(v, 0) == '[':
			v = Element(v, step.Index)
		default:
			v = Member(v, step.key())
		}
	}
	return v, true
}

// Gather writes an array of what a path finds in each element of another. With AllMembers or AllElements it takes the
// children of those values instead.
func Gather(w *draft.Writer, array, path string, then StepKind) {
	w.Byte('[')
	for _, element := range Children(array) {
		v, _ := Find(element, path)
		if then == Invalid && v != "" {
			w.Text(v)
			w.Byte(',')
		} else if kind := KindOf(v); then == AllMembers && kind == Object || then == AllElements && kind == Array {
			for _, child := range Children(v) {
				w.Text(child)
				w.Byte(',')
			}
		}
	}
	w.Byte(']')
}

// Descend writes an array of all that lies within each element of another, level by level, after that element itself if
// asked.
func Descend(w *draft.Writer, array string, themselves bool) {
	w.Byte('[')
	for _, element := range Children(array) {
		for queue, wanted := []string{element}, themselves; len(queue) > 0; queue, wanted = queue[1:], true {
			if wanted {
				w.Text(queue[0])
				w.Byte(',')
			}
			for _, child := range Children(queue[0]) {
				queue = append(queue, child)
			}
		}
	}
	w.Byte(']')
}
