// Package excerpt shows a place in a text, for error messages. It is one of the engine's insides, and has no state.
package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/internal/screen"
)

// A long line is cut to this many characters before the place, and from it on.
const before, after = 60, 40

// At gives the line and column, counted from 1, of a byte offset in text, and two lines: the text there, and a caret.
// The secrets of URLs are starred out.
func At(text string, offset int) (line, column int, excerpt string) {
	if text = objects.Masked(text); offset >= len(text) { // the end of the text is best shown just after its last word
		offset = len(strings.TrimRightFunc(text, unicode.IsSpace))
	}
	head, tail := text[strings.LastIndexAny(text[:offset], "\r\n")+1:offset], text[offset:]
	if end := strings.IndexAny(tail, "\r\n"); end >= 0 {
		tail = tail[:end]
	}
	breaks := strings.Count(text[:offset], "\n") + strings.Count(text[:offset], "\r") - strings.Count(text[:offset], "\r\n")
	line, column = breaks+1, utf8.RuneCountInString(head)+1

	head = strings.TrimLeft(head, " \t")
	if runes := []rune(head[max(0, len(head)-utf8.UTFMax*(before+1)):]); len(runes) > before {
		head = "..." + string(runes[len(runes)-before:])
	}
	if runes := []rune(tail[:min(len(tail), utf8.UTFMax*(after+1))]); len(runes) > after {
		tail = string(runes[:after]) + "..."
	}
	head, tail = strings.Map(printable, head), strings.Map(printable, tail)
	return line, column, head + tail + "\n" + strings.Repeat(" ", uniseg.StringWidth(head)) + "^"
}

// printable keeps tabs from moving the caret, and escape codes from reaching the terminal.
func printable(r rune) rune {
	if screen.Acts(r) {
		return ' '
	}
	return r
}
