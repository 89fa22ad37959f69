package regex

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/functions/draft"
)

// This file has what goes from match to match. Each function treats an empty match in its own way, as in DuckDB.

// past is the offset after the character at an offset. At the end of s it lies beyond.
func past(s string, at int) int {
	for at++; at < len(s) && !utf8.RuneStart(s[at]); {
		at++
	}
	return at
}

// groupOf gives a group of a match that is known.
func (m *Matcher) groupOf(s string, whole Span, group int) Span {
	if group == 0 {
		return whole
	}
	g, _ := m.Find(s, int(whole.Start), group)
	return g
}

// Each gives emit a group of every match. It is false if there is a match and the pattern has no such group.
func (m *Matcher) Each(s string, group int, emit func(Span)) bool {
	for at := 0; at <= len(s); {
		whole, found := m.Find(s, at, 0)
		if !found {
			break
		}
		if group > min(int(m.p[atGroups]), Tracked) {
			return false
		}
		emit(m.groupOf(s, whole, group))
		if at = int(whole.End); whole.Start == whole.End {
			at = past(s, at)
		}
	}
	return true
}

// Split gives emit the pieces between matches. An empty match at the start of a piece ends it after one character.
func (m *Matcher) Split(s string, emit func(string)) {
	at := 0
	for at < len(s) {
		whole, found := m.Find(s, at, 0)
		start, end := int(whole.Start), int(whole.End)
		if end == at {
			start, end = past(s, at), past(s, at)
			found = end < len(s)
		}
		if !found {
			break
		}
		emit(s[at:start])
		at = end
	}
	emit(s[at:])
}

// Rewrites reports whether each backslash of a replacement comes before another, or the number of a group.
func (program Program) Rewrites(with string) bool {
	for i := 0; i < len(with); i++ {
		if with[i] == '\\' {
			if i++; i == len(with) || with[i] != '\\' && int(with[i]-'0') > min(program.Groups(), 9) {
				return false
			}
		}
	}
	return true
}

// Matches gives each match, but for the empty ones that touch the one before.
func (m *Matcher) Matches(s string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at, lastEnd := 0, int32(-1); at <= len(s); {
			switch whole, found := m.Find(s, at, 0); {
			case found && whole.End == lastEnd:
				at = past(s, at)
			case found && yield(whole):
				at, lastEnd = int(whole.End), whole.End
			default:
				return
			}
		}
	}
}

// Replace writes s with its first match replaced, or all of them. The program must accept the replacement.
func (m *Matcher) Replace(w *draft.Writer, s, with string) {
	copied := int32(0)
	for whole := range m.Matches(s) {
		w.Text(s[copied:whole.Start])
		m.rewrite(w, s, whole, with)
		if copied = whole.End; m.p[atGlobal] == 0 {
			break
		}
	}
	w.Text(s[copied:])
}

func (m *Matcher) rewrite(w *draft.Writer, s string, whole Span, with string) {
	for {
		plain, rest, escaped := strings.Cut(with, `\`)
		if w.Text(plain); !escaped {
			return
		}
		if with = rest[1:]; rest[0] == '\\' {
			w.Byte('\\')
		} else {
			w.Text(m.groupOf(s, whole, int(rest[0]-'0')).Of(s))
		}
	}
}
