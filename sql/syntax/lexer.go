package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gqe/gqe/internal/fault"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a keyword, or a name without quotes
	quotedToken           // a name in double quotes
	stringToken
	hexToken
	numberToken
	symbolToken
)

type token struct {
	at
	kind tokenKind
	end  int    // the offset just past it
	text string // without quotes or escapes
	key  string // what the grammar matches: a symbol, or a word in lower case; empty for the other kinds
}

// symbols has each symbol before those that are its prefixes.
var symbols = strings.Fields(`!~~* !~~ ~~* !~* ~~~ ->> <-> <=> :: := => <= >= <> != == || // ** << >> -> ~~ !~ ~* ^@ && @> <@
	( ) , ; . + - * / % ^ < > = & | ~ ! @ # ? $ : [ ] { }`)

// lexer hands out the tokens of a text one at a time.
type lexer struct {
	text string
	off  int
}

func (l *lexer) next() token {
	l.skipBlanks()
	t := token{at: at(l.off + 1)}
	rest := l.text[l.off:]
	switch c := l.byteAt(0); {
	case rest == "":
	case c == '\'':
		t.kind, t.text = stringToken, l.quoted('\'', false)
	case (c == 'e' || c == 'E') && l.byteAt(1) == '\'':
		l.off++
		t.kind, t.text = stringToken, l.quoted('\'', true)
	case (c == 'x' || c == 'X') && l.byteAt(1) == '\'':
		l.off++
		t.kind, t.text = hexToken, l.quoted('\'', false)
	case (c == 'b' || c == 'B') && l.byteAt(1) == '\'':
		refuse(t, "a binary string of bits")
	case c == '"':
		if t.kind, t.text = quotedToken, l.quoted('"', false); t.text == "" {
			fail(t, "a quoted name cannot be empty; for an empty string write ''")
		}
	case isDigit(c) || c == '.' && isDigit(l.byteAt(1)):
		t.kind, t.text = numberToken, l.number()
	case startsWord(c):
		t.kind, t.text = wordToken, l.word()
		t.key = Fold(t.text)
	case dollarTag(rest) != "":
		t.kind, t.text = stringToken, l.dollarQuoted(dollarTag(rest))
	default:
		t.kind, t.text = symbolToken, l.symbol()
		t.key = t.text
	}
	t.end = l.off
	return t
}

// byteAt looks ahead by n bytes. It is zero past the end.
func (l *lexer) byteAt(n int) byte {
	if l.off+n < len(l.text) {
		return l.text[l.off+n]
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' }

func startsWord(c byte) bool { return isLetter(c) || c >= utf8.RuneSelf }

// isBlank includes the invisible characters that come with text pasted from a web page or saved by some editors.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func (l *lexer) skipBlanks() {
	for {
		rest := strings.TrimLeftFunc(l.text[l.off:], isBlank)
		l.off = len(l.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "--"):
			n := strings.IndexAny(rest, "\r\n")
			if n < 0 {
				n = len(rest)
			}
			l.off += n
		case strings.HasPrefix(rest, "/*"):
			l.skipComment()
		default:
			return
		}
	}
}

// skipComment skips a /* comment */, which may hold others.
func (l *lexer) skipComment() {
	start := at(l.off + 1)
	l.off += 2
	for open := 1; open > 0; {
		switch rest := l.text[l.off:]; {
		case rest == "":
			fail(start, "this comment is never closed; end it with */")
		case strings.HasPrefix(rest, "/*"):
			open++
			l.off += 2
		case strings.HasPrefix(rest, "*/"):
			open--
			l.off += 2
		default:
			l.off++
		}
	}
}

func (l *lexer) word() string {
	start := l.off
	for c := l.byteAt(0); startsWord(c) || isDigit(c) || c == '$'; c = l.byteAt(0) {
		r, size := utf8.DecodeRuneInString(l.text[l.off:])
		if isBlank(r) {
			break
		}
		l.off += size
	}
	return l.text[start:l.off]
}

func (l *lexer) number() string {
	start := l.off
	l.digits()
	if l.byteAt(0) == '.' {
		l.off++
		l.digits()
	}
	if c := l.byteAt(0); c == 'e' || c == 'E' {
		n := 1
		if sign := l.byteAt(1); sign == '+' || sign == '-' {
			n++
		}
		if isDigit(l.byteAt(n)) {
			l.off += n
			l.digits()
		}
	}
	return l.text[start:l.off]
}

// digits skips digits, and the underscores that stand between two of them.
func (l *lexer) digits() {
	for isDigit(l.byteAt(0)) {
		if l.off++; l.byteAt(0) == '_' && isDigit(l.byteAt(1)) {
			l.off++
		}
	}
}

func (l *lexer) symbol() string {
	for _, s := range symbols {
		if s[0] == l.byteAt(0) && strings.HasPrefix(l.text[l.off:], s) {
			l.off += len(s)
			return s
		}
	}
	if l.byteAt(0) == '`' {
		fail(at(l.off+1), `syntax error: unexpected character '`+"`"+`'; quote a name as "name"`)
	}
	panic(failure{fault.At(fault.Query, fault.Pos(l.off+1), "syntax error: unexpected character %q", l.byteAt(0))})
}
