package syntax

import (
	"strings"
	"unicode"
)

// Span is where a statement lies in a script: from its first token to past its semicolon.
type Span struct{ Start, End int }

// Split finds a script's statements without parsing them. finished is false if the last lacks its semicolon, or if a quote
// or a comment is still open. A token that cannot be read makes all the rest one statement, for Parse to refuse.
func Split(text string) (spans []Span, finished bool) {
	l, start, read := lexer{text: text}, -1, 0
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if _, ok := r.(failure); !ok {
			panic(r)
		}
		if start < 0 {
			start = read
		}
		open := l.off == len(text) || dollarTag(text[l.off:]) != ""
		spans = append(spans, Span{start, len(text)})
		finished = !open && strings.HasSuffix(strings.TrimRightFunc(text, unicode.IsSpace), ";")
	}()
	for t := l.next(); t.kind != endToken; t = l.next() {
		switch read = t.end; {
		case t.key == ";" && start >= 0:
			spans, start = append(spans, Span{start, t.end}), -1
		case t.key != ";" && start < 0:
			start = int(t.at) - 1
		}
	}
	if start >= 0 {
		spans = append(spans, Span{start, len(text)})
	}
	return spans, start < 0
}
