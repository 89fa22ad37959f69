// Package screen makes any text safe to show in a terminal, and measures it there. It is one of the engine's insides.
//
// Its functions have no state. A Writer is for one goroutine at a time.
package screen

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Ellipsis stands for what was left out.
const Ellipsis = "..."

// Acts reports whether a terminal may obey r in place of showing it: a control character, or one that reorders or breaks lines.
func Acts(r rune) bool {
	return unicode.IsControl(r) || '\u2028' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// Line spells out the characters that act, and the bytes that are not UTF-8, as \n or \x1b.
func Line(text string) string { return escape(text, "") }

// Lines is Line, but keeps line feeds and tabs.
func Lines(text string) string { return escape(text, "\n\t") }

func escape(text, kept string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return Acts(r) || r == utf8.RuneError }) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, text[0])
		case Acts(r) && !strings.ContainsRune(kept, r):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// Width is how many terminal cells a Line takes.
func Width(line string) int {
	for i := range len(line) {
		if line[i] > unicode.MaxASCII {
			return uniseg.StringWidth(line)
		}
	}
	return len(line)
}

// Cut shortens a Line that is wider than width, between two characters, and ends it with an Ellipsis.
func Cut(line string, width int) string {
	if len(line) <= width {
		return line
	}
	used, end := 0, 0
	for characters := uniseg.NewGraphemes(line); characters.Next(); {
		if used += characters.Width(); used > width {
			return line[:end] + Ellipsis
		} else if used <= width-len(Ellipsis) {
			_, end = characters.Positions()
		}
	}
	return line
}

// Writer passes all that is written through Lines.
type Writer struct {
	To      io.Writer
	partial []byte // the first bytes of a character, which wait for the rest
}

func (w *Writer) Write(p []byte) (int, error) {
	w.partial = append(w.partial, p...)
	text := w.partial
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				text = text[:i]
			}
			break
		}
	}
	if _, err := io.WriteString(w.To, Lines(string(text))); err != nil {
		return 0, err
	}
	w.partial = append(w.partial[:0], w.partial[len(text):]...)
	return len(p), nil
}
