package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// quoted reads a string or a name, in which a doubled quote stands for one.
func (l *lexer) quoted(quote byte, backslashes bool) string {
	start := at(l.off + 1)
	var value []byte
	for l.off++; l.off < len(l.text); {
		c := l.text[l.off]
		switch l.off++; {
		case c == '\\' && backslashes && l.off < len(l.text):
			value = l.escape(value)
		case c != quote:
			value = append(value, c)
		case l.byteAt(0) == quote:
			value = append(value, quote)
			l.off++
		case quote == '\'' && l.continued():
		case !utf8.Valid(value):
			fail(start, "the escapes in this string do not make valid UTF-8")
		default:
			return string(value)
		}
	}
	fail(start, "this quote is never closed; end it with %c", quote)
	return ""
}

// continued moves into the next string if only blanks with a line break come before it: the standard joins the two.
func (l *lexer) continued() bool {
	rest := l.text[l.off:]
	after := strings.TrimLeftFunc(rest, isBlank)
	gap := rest[:len(rest)-len(after)]
	if !strings.HasPrefix(after, "'") || !strings.ContainsAny(gap, "\r\n") {
		return false
	}
	l.off += len(gap) + 1
	return true
}

// escape appends what follows a backslash in an E'string'.
func (l *lexer) escape(value []byte) []byte {
	c := l.text[l.off]
	switch {
	case c == 'u' || c == 'U':
		refuse(at(l.off), "a Unicode escape")
	case c == 'x':
		if b, ok := l.byteCode(1, 2, 16); ok {
			return append(value, b)
		}
	case isDigit(c):
		if b, ok := l.byteCode(0, 3, 8); ok {
			return append(value, b)
		}
	}
	l.off++
	if i := strings.IndexByte("bfnrt", c); i >= 0 {
		c = "\b\f\n\r\t"[i]
	}
	return append(value, c)
}

// byteCode reads the longest number, of at most so many digits, that starts skip bytes ahead.
func (l *lexer) byteCode(skip, digits, base int) (byte, bool) {
	start := l.off + skip
	for end := min(start+digits, len(l.text)); end > start; end-- {
		if v, err := strconv.ParseUint(l.text[start:end], base, 16); err == nil {
			l.off = end
			return byte(v), true
		}
	}
	return 0, false
}

// dollarTag is the $$ or $tag$ that text starts with, if any.
func dollarTag(text string) string {
	if text[0] != '$' {
		return ""
	}
	n := 1
	for n < len(text) && (startsWord(text[n]) || n > 1 && isDigit(text[n])) {
		n++
	}
	if n == len(text) || text[n] != '$' {
		return ""
	}
	return text[:n+1]
}

func (l *lexer) dollarQuoted(tag string) string {
	value, _, closed := strings.Cut(l.text[l.off+len(tag):], tag)
	if !closed {
		fail(at(l.off+1), "this quote is never closed; end it with %s", tag)
	}
	l.off += len(value) + 2*len(tag)
	return value
}
