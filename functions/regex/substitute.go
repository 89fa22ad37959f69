package regex

import (
	"strings"

	"github.com/gqe/gqe/functions/draft"
)

// Substitute writes s with so many matches replaced, or all if that is negative. In the replacement, $1 and ${1} stand for a
// group, $$ for a dollar, and any other name after a dollar for nothing.
func (m *Matcher) Substitute(w *draft.Writer, s, with string, most int64) {
	copied := int32(0)
	for whole := range m.Matches(s) {
		if most == 0 {
			break
		}
		w.Text(s[copied:whole.Start])
		for rest := with; rest != ""; {
			plain, after, found := strings.Cut(rest, "$")
			if w.Text(plain); !found {
				break
			}
			var group int
			if group, rest = reference(after); group < 0 {
				w.Byte('$')
			} else if group <= Tracked {
				w.Text(m.groupOf(s, whole, group).Of(s))
			}
		}
		if copied = whole.End; most > 0 {
			most--
		}
	}
	w.Text(s[copied:])
}

// reference reads what follows a dollar. The group is -1 if that stands for itself, and beyond Tracked if it names none.
func reference(text string) (group int, rest string) {
	rest = strings.TrimLeft(text, "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	name := text[:len(text)-len(rest)]
	if end := strings.IndexByte(text, '}'); end > 0 && text[0] == '{' {
		name, rest = text[1:end], text[end+1:]
	} else if name == "" {
		return -1, strings.TrimPrefix(text, "$")
	}
	for _, c := range []byte(name) {
		if group = 10*group + int(c-'0'); c-'0' > 9 || group > Tracked {
			return Tracked + 1, rest
		}
	}
	if name == "" {
		return Tracked + 1, rest
	}
	return group, rest
}
